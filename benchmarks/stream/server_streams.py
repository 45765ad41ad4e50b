"""Streams of requests that take several calls to a tool server."""

import random
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from assistant import ToolServer
from assistant.tools.registry import SERVER_PREFIX
from assistant.tools.servers.steps import Step, lines_of
from benchmarks.stream.task import Task

PACKAGE = "benchmarks.stream.servers"
KINDS = 3  # of request, which a server's `errands` yields in turn


def server_for(environment: str) -> ToolServer:
    name, checkout = environment.removeprefix(SERVER_PREFIX), Path(__file__).parents[2]
    return ToolServer(name, (sys.executable, "-m", f"{PACKAGE}.{name}"), str(checkout), trust_reads=True)


def requests_to(names: Sequence[str], taught: int, tests: int, chance: random.Random) -> Iterator[Task]:
    """Yields so many tasks for each server, with as many of each kind. No request comes twice."""
    for name in names:
        errands, seen = enumerate(import_module(f"{PACKAGE}.{name}").errands(chance)), set[str]()
        for place in range(taught + tests):
            errand = next(each for turn, each in errands if (turn - place) % KINDS == 0 and each.request not in seen)
            seen.add(errand.request)
            steps = [Step(*call) for call in errand.calls]
            yield Task(
                SERVER_PREFIX + name,
                "teach" if place < taught else "test",
                errand.request,
                lines_of(steps),
                expect=rf"\b{errand.figure}\b" if errand.figure else "",
                change=None if errand.figure else steps[-1].call,
            )
