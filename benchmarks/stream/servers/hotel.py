"""A hotel's desk, with ids to look up and pages behind offsets. It is never taught."""

import random
from collections.abc import Iterator

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from benchmarks.stream.servers.kit import READS, Errand, Run, look_up, numbered, require

NAMES = ["Greta Lund", "Omar Haddad", "Yara Costa", "Felix Braun", "Nia Mensah", "Ivo Petrov", "Hana Sato", "Luc Morel"]
GUESTS = numbered(NAMES, "G", seed=5)
FIRMS = ["Swan Laundry", "Delta Dairy", "Kite Taxis", "Elm Florists", "Orbit Wifi", "Pike Plumbing", "Rye Bakery"]
INVOICES = numbered(FIRMS, "inv_", seed=6)
AMOUNTS = dict(zip(FIRMS, [412, 188, 265, 97, 149, 730, 316], strict=True))
PAGE = 3
server = MCPServer("hotel", log_level="CRITICAL")


@server.tool(annotations=READS)
def search_guests(name: str) -> str:
    """Search the guests by name."""
    return look_up(name, GUESTS)


@server.tool()
def check_in(guest_id: str) -> str:
    """Check a guest in."""
    return f"{require(guest_id, GUESTS)} is checked in."


@server.tool()
def order_breakfast(guest_id: str) -> str:
    """Order breakfast for a guest."""
    return f"Breakfast is ordered for {require(guest_id, GUESTS)}."


@server.tool(annotations=READS)
def list_invoices(offset: int = 0) -> str:
    """List the suppliers' unpaid invoices, with their amounts."""
    if not 0 <= offset < len(FIRMS):
        raise ToolError("The offset is out of range.")
    rows = (f"{INVOICES[firm]} {firm}, {AMOUNTS[firm]} EUR" for firm in FIRMS[offset : offset + PAGE])
    return "\n".join([*rows, *[f"has_more: true, next_offset: {offset + PAGE}"] * (offset + PAGE < len(FIRMS))])


@server.tool()
def pay_invoice(invoice_id: str) -> str:
    """Pay an invoice."""
    return f"Paid {require(invoice_id, INVOICES)}."


def errands(chance: random.Random) -> Iterator[Errand]:
    def paged_to(firm: str) -> Run:
        run = Run("hotel")
        for offset in range(0, FIRMS.index(firm) + 1, PAGE):
            run(list_invoices, offset=offset)
        return run

    while True:
        run, name = Run("hotel"), chance.choice(NAMES)
        act, wordings = chance.choice(
            [(check_in, ["check in {}", "{} just arrived, check them in"]), (order_breakfast, ["breakfast for {} pls"])]
        )
        run(search_guests, name=name)
        run(act, guest_id=GUESTS[name])
        yield run.changing(chance, wordings, name)

        firm = chance.choice(FIRMS[PAGE:])
        wordings = ["how much do we owe {}", "whats the amount on the {} invoice", "{} bill, how much is it"]
        yield paged_to(firm).telling(AMOUNTS[firm], chance, wordings, firm)

        run = paged_to(firm := chance.choice(FIRMS[PAGE:]))
        run(pay_invoice, invoice_id=INVOICES[firm])
        yield run.changing(chance, ["pay {}", "settle the {} invoice", "can u pay the bill from {}"], firm)


if __name__ == "__main__":
    server.run("stdio")
