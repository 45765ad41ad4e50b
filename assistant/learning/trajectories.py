"""How the calls of a server's case hang together. Servers on quite different subjects have that in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.base.text import one_line
from assistant.tools.registry import is_for_a_server
from assistant.tools.servers.ids import has_whole, kind_of
from assistant.tools.servers.steps import Step, steps_in
from storage.records import Experience

# The workflows that are told by their calls, and not by the meaning of their requests.
LINKS = CALLED_AGAIN, PASSED_ON = "a tool is called again", "a result is passed on"


class Source(NamedTuple):
    """Where an argument came from in an earlier case."""

    argument: str
    tool: str
    value: str


def link_in(case: Experience) -> str | None:
    """Returns the way in which a call of the case builds on an earlier result, if any does."""
    steps = steps_in(case.answer) if is_for_a_server(case.environment) else []
    building = [place for place in range(1, len(steps)) if any(_taken(case.text, steps, place))]
    if any(steps[place].tool == steps[place - 1].tool for place in building):
        return CALLED_AGAIN
    return PASSED_ON if building else None


def tools_of(case: Experience) -> tuple[str, ...]:
    return tuple(dict.fromkeys(step.tool for step in steps_in(case.answer)))


def way_of(case: Experience) -> str:
    """Tells how a case was done, without its results or any value that came from them."""
    steps = steps_in(case.answer)
    calls = dict.fromkeys(_as_a_way(case.text, steps, place) for place in range(len(steps)))
    return f"“{one_line(case.text, 200)}”: {', then '.join(calls)}"


def sources_for(tool: str, cases: Sequence[Experience]) -> list[Source]:
    """Returns the arguments of `tool` that came from another tool's result in each of the cases that called it."""
    seen = []
    for case in cases:
        steps = steps_in(case.answer)
        for place in [place for place, step in enumerate(steps) if step.tool == tool][:1]:
            taken = ((name, str(steps[place].arguments[name])) for name in _names_taken(case.text, steps, place))
            seen.append({name: Source(name, _giver_of(value, steps[:place]), value) for name, value in taken})
    return [source for name, source in (seen[-1].items() if seen else ()) if all(name in each for each in seen)]


def _giver_of(value: str, steps: Sequence[Step]) -> str:
    return next((step for step in reversed(steps) if has_whole(step.result, value)), steps[-1]).tool


def _as_a_way(request: str, steps: Sequence[Step], place: int) -> str:
    step, taken = steps[place], list(_names_taken(request, steps, place))
    if not taken:
        return one_line(step.call, 300)
    if step.tool == steps[place - 1].tool:
        return f"{step.tool} again with the next {' and '.join(taken)}, until a result had what was wanted"
    return f"{step.tool} with the {' and '.join(taken)} from the result"


def outline_of(case: Experience) -> str:
    """Tells what the case's calls did, with no word of their subject, so that a rule drawn from it holds elsewhere."""
    steps = steps_in(case.answer)
    taken = {place: " and ".join(dict.fromkeys(_taken(case.text, steps, place))) for place in range(1, len(steps))}
    if again := next(
        (kind for place, kind in taken.items() if kind and steps[place].tool == steps[place - 1].tool), ""
    ):
        return (
            f"Called a tool. Its result lacked what was asked for, but named a next {again}. "
            f"Called the same tool again with that {again}, until a result had it."
        )
    kind = next(filter(None, taken.values()), "value")
    return (
        f"The tool for the task needed its {kind}, which the request did not give. So first called a tool that "
        f"searches or lists, with words from the request. Then copied the {kind} from its result."
    )


def _taken(request: str, steps: Sequence[Step], place: int) -> Iterator[str]:
    """Yields the kind, such as "id", of each argument that was taken from a result."""
    return (kind_of(name) for name in _names_taken(request, steps, place))


def _names_taken(request: str, steps: Sequence[Step], place: int) -> Iterator[str]:
    """Yields the name of each argument whose value is in an earlier result and not in the request."""
    results = " ".join(step.result for step in steps[:place])
    for name, value in steps[place].arguments.items():
        if has_whole(results, value) and not has_whole(request, value):
            yield name
