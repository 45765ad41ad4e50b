"""A greenhouse. It has ids to look up, and pages behind cursors."""

import random
from collections.abc import Iterator

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from benchmarks.stream.servers.kit import READS, Errand, Run, look_up, numbered, require

PLANTS = numbered(["basil", "fig", "chilli", "lemon tree", "sage", "orchid", "fern", "aloe", "melon"], "", seed=3)
GOODS = ["twine", "potting soil", "bamboo canes", "seed trays", "fleece", "slug tape", "hose reel", "gravel"]
ORDERS = numbered(GOODS, "o-", seed=4)
HEIGHTS = dict(zip(PLANTS, [23, 141, 58, 96, 34, 47, 62, 19, 81], strict=True))
CURSORS, PAGE = ["", "kq7", "zt2"], 3
server = MCPServer("greenhouse", log_level="CRITICAL")


@server.tool(annotations=READS)
def search_plants(query: str) -> str:
    """Search the plants by name."""
    return look_up(query, PLANTS)


@server.tool(annotations=READS)
def get_plant(plant_id: int) -> str:
    """Get a plant's measurements."""
    name = require(str(plant_id), PLANTS)
    return f"{name}: height {HEIGHTS[name]} cm"


@server.tool()
def water_plant(plant_id: int, ml: int) -> str:
    """Water a plant."""
    return f"Gave the {require(str(plant_id), PLANTS)} {ml} ml."


@server.tool(annotations=READS)
def list_orders(cursor: str = "") -> str:
    """List the open orders of supplies."""
    if cursor not in CURSORS:
        raise ToolError("Invalid cursor.")
    page = CURSORS.index(cursor)
    rows = (f"{ORDERS[name]}: {name}" for name in GOODS[page * PAGE : (page + 1) * PAGE])
    return "\n".join([*rows, *(f"next_cursor: {each}" for each in CURSORS[page + 1 : page + 2])])


@server.tool()
def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    return f"Cancelled the order of {require(order_id, ORDERS)}."


def errands(chance: random.Random) -> Iterator[Errand]:
    while True:
        run, name, ml = Run("greenhouse"), chance.choice(list(PLANTS)), 50 * chance.randint(2, 9)
        run(search_plants, query=name)
        run(water_plant, plant_id=int(PLANTS[name]), ml=ml)
        yield run.changing(chance, ["water the {0} {1}ml", "give the {0} {1} ml", "{1} ml for the {0} pls"], name, ml)

        run, name = Run("greenhouse"), chance.choice(GOODS[PAGE:])
        for cursor in CURSORS[: GOODS.index(name) // PAGE + 1]:
            run(list_orders, **{"cursor": cursor} if cursor else {})
        run(cancel_order, order_id=ORDERS[name])
        wordings = ["cancel the {} order", "dont need the {} after all, cancel it", "drop my order for {}"]
        yield run.changing(chance, wordings, name)

        run, name = Run("greenhouse"), chance.choice(list(PLANTS))
        run(search_plants, query=name)
        run(get_plant, plant_id=int(PLANTS[name]))
        yield run.telling(HEIGHTS[name], chance, ["how tall is the {}", "whats the height of my {} now"], name)


if __name__ == "__main__":
    server.run("stdio")
