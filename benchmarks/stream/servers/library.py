"""A lending library. It has ids to look up, and numbered pages."""

import random
from collections.abc import Iterator

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from benchmarks.stream.servers.kit import READS, Errand, Run, look_up, numbered, require

TITLES = (
    "The Salt Road, Winter Bees, A Map of Rain, Copper Town, The Ninth Stair, Low Tide, Paper Kings, "
    "The Glass Orchard, Night Ferry, Small Hours, The Last Miller, Fox Country"
)
BOOKS = numbered(TITLES.split(", "), "b-", seed=1)
MEMBERS = numbered(["Ines Dahl", "Tomas Reyes", "Wren Okafor", "Pavel Novak", "Suki Mori", "Abel Frey"], "m-", seed=2)
OVERDUE = dict(zip(list(BOOKS)[3:], [12, 31, 9, 44, 17, 26, 53, 21, 38], strict=True))
PAGE = 3
server = MCPServer("library", log_level="CRITICAL")


@server.tool(annotations=READS)
def find_book(title: str) -> str:
    """Search the catalogue by title."""
    return look_up(title, BOOKS)


@server.tool(annotations=READS)
def find_member(name: str) -> str:
    """Search the members by name."""
    return look_up(name, MEMBERS)


@server.tool(annotations=READS)
def list_overdue(page: int = 1) -> str:
    """List the overdue books, with how many days late they are."""
    if not 1 <= page <= (pages := len(OVERDUE) // PAGE):
        raise ToolError("No such page.")
    rows = (f"{title}: {days} days late" for title, days in list(OVERDUE.items())[(page - 1) * PAGE : page * PAGE])
    return "\n".join([*rows, f"Next page: {page + 1}" if page < pages else "End of list."])


@server.tool()
def reserve_book(book_id: str) -> str:
    """Reserve a book."""
    return f"Reserved {require(book_id, BOOKS)}."


@server.tool()
def lend_book(book_id: str, member_id: str) -> str:
    """Lend a book to a member."""
    return f"Lent {require(book_id, BOOKS)} to {require(member_id, MEMBERS)}."


def errands(chance: random.Random) -> Iterator[Errand]:
    while True:
        run, title = Run("library"), chance.choice(list(BOOKS))
        run(find_book, title=title.lower())
        run(reserve_book, book_id=BOOKS[title])
        yield run.changing(chance, ["reserve {}", "put a hold on {} pls", "can u set aside {} for me"], title)

        run, title = Run("library"), chance.choice(list(OVERDUE)[PAGE:])
        for page in range(1, list(OVERDUE).index(title) // PAGE + 2):
            run(list_overdue, page=page)
        wordings = ["how overdue is {}", "how many days late is {}", "{} is overdue right? by how much"]
        yield run.telling(OVERDUE[title], chance, wordings, title)

        run, title, name = Run("library"), chance.choice(list(BOOKS)), chance.choice(list(MEMBERS))
        run(find_book, title=title.lower())
        run(find_member, name=name.lower())
        run(lend_book, book_id=BOOKS[title], member_id=MEMBERS[name])
        yield run.changing(chance, ["lend {0} to {1}", "{1} is borrowing {0}", "check out {0} for {1}"], title, name)


if __name__ == "__main__":
    server.run("stdio")
