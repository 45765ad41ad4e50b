"""How the calls of a server's case hang together. Servers on quite different subjects have that in common."""

import re
import string
from collections.abc import Iterator, Sequence

from assistant.tools.registry import is_for_a_server
from assistant.tools.servers.nearest import in_words
from assistant.tools.servers.steps import Step, steps_in
from storage.records import Experience

# The workflows that are told by their calls, and not by the meaning of their requests.
LINKS = CALLED_AGAIN, PASSED_ON = "a tool is called again", "a result is passed on"


def link_in(case: Experience) -> str | None:
    """Returns the way in which a call of the case builds on an earlier result, if any does."""
    steps = steps_in(case.answer) if is_for_a_server(case.environment) else []
    building = [place for place in range(1, len(steps)) if any(_taken(case.text, steps, place))]
    if any(steps[place].tool == steps[place - 1].tool for place in building):
        return CALLED_AGAIN
    return PASSED_ON if building else None


def outline_of(case: Experience) -> str:
    """Tells what the case's calls did, with no word of their subject, so that a rule drawn from it holds elsewhere."""
    steps = steps_in(case.answer)
    letters = dict(zip(dict.fromkeys(step.tool for step in steps), string.ascii_uppercase, strict=False))
    lines = []
    for place, step in enumerate(steps[: len(string.ascii_uppercase)]):
        tool, taken = f"tool {letters[step.tool]}", " and ".join(dict.fromkeys(_taken(case.text, steps, place)))
        if not taken:
            lines.append(f"Called {tool}{' with words from the request' * bool(step.arguments)}.")
        elif step.tool == steps[place - 1].tool:
            lines.append(
                f"The result lacked what was asked for, but named a next {taken}. Called {tool} again with it."
            )
        else:
            lines.append(f"Called {tool} with the {taken} that a result gave. The request had no {taken}.")
    return " ".join(dict.fromkeys(lines))


def _taken(request: str, steps: Sequence[Step], place: int) -> Iterator[str]:
    """Yields the kind, such as "id", of each argument whose value is in an earlier result and not in the request."""
    results = " ".join(step.result for step in steps[:place])
    for name, value in steps[place].arguments.items():
        whole = re.compile(rf"(?<!\w){re.escape(str(value))}(?!\w)", re.IGNORECASE)
        if value != "" and whole.search(results) and not whole.search(request):
            yield in_words(name).lower().rpartition(" ")[2]
