"""What the servers share, and the way in which a task's right calls are recorded."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

READS = ToolAnnotations(read_only_hint=True)


class Errand(NamedTuple):
    request: str
    calls: Sequence[tuple[str, dict[str, Any], str]]  # each a tool, its arguments and its result
    figure: int | None  # that the reply must give. With none, the last call is the one change that must be made


class Run:
    """Calls a server's tools, and remembers what they gave."""

    def __init__(self, server: str) -> None:
        self._server = server
        self._calls: list[tuple[str, dict[str, Any], str]] = []

    def __call__(self, tool: Callable[..., str], /, **arguments: Any) -> None:
        self._calls.append((f"{self._server}.{tool.__name__}", arguments, tool(**arguments)))

    def changing(self, chance: random.Random, wordings: Sequence[str], *details: object) -> Errand:
        return self.telling(None, chance, wordings, *details)

    def telling(self, figure: int | None, chance: random.Random, wordings: Sequence[str], *details: object) -> Errand:
        return Errand(chance.choice(wordings).format(*details).lower(), self._calls, figure)


def numbered(names: Sequence[str], prefix: str, seed: int) -> dict[str, str]:
    """Gives each name an id that cannot be guessed."""
    numbers = random.Random(seed).sample(range(1000, 9999), len(names))
    return {name: f"{prefix}{number}" for name, number in zip(names, numbers, strict=True)}


def look_up(words: str, ids: Mapping[str, str]) -> str:
    wanted = set(re.findall(r"\w+", words.lower())) - {"the", "a", "of"}
    found = [f"{name} (id {id_})" for name, id_ in ids.items() if wanted & set(name.lower().split())]
    return "\n".join(found) or "Nothing found."


def require(id_: str, ids: Mapping[str, str]) -> str:
    """Returns the name that goes with an id."""
    if not (names := [name for name in ids if ids[name] == id_]):
        raise ToolError(f"Unknown id: {id_}")
    return names[0]
