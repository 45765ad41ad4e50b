"""Helpers that apply to any stored case."""

from collections import defaultdict
from collections.abc import Iterable

from assistant.base.text import one_line
from assistant.language.numbers import numbers
from assistant.language.sentences import sentences
from assistant.tools.registry import is_for_tools
from storage.records import Experience

LONGEST_TASK = 4000
# The environment whose attempts are plans for questions. Their answers change with memory, so none is kept.
PLANS = "plans"
# That of messages which were taken for the wrong kind of request.
READING = "reading"
# A longer answer can be right in other words, so a replay can judge only the result with which it ends.
LONGEST_EXACT = 120


def plain(answer: str) -> str:
    """Returns an answer in the form in which answers are compared."""
    return one_line(answer).strip(" .\"'`()").casefold()


def is_of_tasks(environment: str) -> bool:
    """Whether the cases of an environment are the user's tasks, and not steps of Dormouse's own."""
    return environment not in (PLANS, READING)


def has_an_exact_answer(case: Experience) -> bool:
    """Whether the case's answer is right in its own words alone."""
    return bool(case.answer) and (is_for_tools(case.environment) or len(case.answer or "") <= LONGEST_EXACT)


def final_answer(answer: str) -> set[str]:
    """Returns the result with which a worked answer ends: what follows a colon, as numbers if it has any."""
    *_, ending = "", *sentences(answer.strip().rpartition("\n")[2])
    lead, result = ending[: (end := max(ending.rfind(": "), ending.rfind("=")) + 1)], ending[end:]
    return numbers(result) or ({plain(result)} if lead and len(result) <= LONGEST_EXACT else set())


def is_checkable(case: Experience) -> bool:
    """Whether a replay can be judged by comparing its answer with the case's."""
    return has_an_exact_answer(case) or (case.judge == "teacher" and bool(final_answer(case.answer or "")))


def is_answered_by(case: Experience, attempt: str | None) -> bool:
    if not (attempt and case.answer):
        return False
    if has_an_exact_answer(case):
        return plain(attempt) == plain(case.answer)
    return final_answer(attempt) == final_answer(case.answer) != set()


def is_corrected(case: Experience) -> bool:
    """Whether the user found the case's attempt wrong."""
    return case.judge == "user" and case.outcome == "failure"


def by_environment(cases: Iterable[Experience]) -> dict[str, list[Experience]]:
    grouped = defaultdict(list)
    for case in cases:
        grouped[case.environment].append(case)
    return grouped
