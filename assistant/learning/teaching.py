"""Stores a file of tasks with their right answers, in one commit."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.json_lines import numbered_lines, parse_object
from assistant.base.text import checked
from assistant.learning.cases import LONGEST_TASK
from assistant.memory.store import Memory
from assistant.tools.calls import Call
from assistant.tools.registry import is_for_a_server, is_for_tools, is_valid
from assistant.tools.servers.steps import steps_in
from storage.records import Experience, Origin, new_id

MOST_TASKS, LONGEST_NAME = 20_000, 100


class TeachReport(Struct, frozen=True, tag="taught"):
    added: int
    already_known: int
    environments: tuple[str, ...]
    over_budget: int  # how many cases sleep will thin out


class _Line(Struct):
    environment: str | int
    task: str
    answer: str | bool | int | float


def teach(memory: Memory, file: IO[str], name: str, budget: int) -> TeachReport:
    """Stores each line of `file` as a case. A task that was taught before with another answer replaces the old case."""
    try:
        lines = list(_cases(file, Origin("imported", new_id(), Path(name).name.encode(errors="replace").decode())))
    except InputError as error:
        raise InputError(f"Nothing was taught from {name}: {str(error).rstrip('.')}.") from error
    if not lines:
        raise InputError(f"Nothing was taught, since {name} holds no tasks.")
    cases = {(case.environment, case.text): case for case in lines}
    with memory.transaction() as transaction:
        stored = memory.all(Experience)
        known = {(case.environment, case.text): case for case in stored}
        added = [case for key, case in cases.items() if key not in known or known[key].answer != case.answer]
        outdated = [
            old.id for case in added if (old := known.get((case.environment, case.text))) and old.judge == "teacher"
        ]
        transaction.save(added, dict.fromkeys(outdated))
    environments = tuple(dict.fromkeys(case.environment for case in lines))
    excess = max(len(stored) + len(added) - len(outdated) - budget, 0)
    return TeachReport(len(added), len(lines) - len(added), environments, excess)


def _cases(file: IO[str], origin: Origin) -> Iterator[Experience]:
    for count, (number, line) in enumerate(numbered_lines(file)):
        if count == MOST_TASKS:
            raise InputError(f"it has more than the limit of {MOST_TASKS:,} tasks")
        try:
            yield _case(msgspec.convert(parse_object(line), _Line), origin)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"line {number}: {str(error).replace('`$.', '`')}") from error


def _case(line: _Line, origin: Origin) -> Experience:
    answer = line.answer if isinstance(line.answer, str) else msgspec.json.encode(line.answer).decode()
    environment = _within("environment", str(line.environment), LONGEST_NAME)
    task, answer = _within("task", line.task, LONGEST_TASK), _within("answer", answer, LONGEST_TASK)
    if is_for_a_server(environment):
        if not steps_in(answer):
            raise InputError('for a server, `answer` must be lines such as files.read {"path": "a.txt"} → its result')
    elif is_for_tools(environment) and not all(map(_is_a_call, answer.splitlines())):
        raise InputError('for a tool, `answer` must be calls such as add("milk", "shopping"), one on each line')
    return Experience(text=task, at=now(), origin=origin, environment=environment, judge="teacher", answer=answer)


def _within(field: str, text: str, limit: int) -> str:
    if not 0 < len(text := text.strip()) <= limit:
        raise InputError(f"`{field}` must have from 1 to {limit:,} characters")
    return checked(text)


def _is_a_call(line: str) -> bool:
    call = Call.parse(line)
    return bool(call and is_valid(call))
