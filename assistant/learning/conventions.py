"""Notices that the answers of an environment have changed their form, so that older examples can give way."""

import itertools
import re
from collections.abc import Sequence

from assistant.learning.choice import has_few_answers
from assistant.tools.registry import is_for_tools
from storage.records import Experience

LEAST_OF_THE_NEW, LEAST_OF_THE_OLD = 2, 3


def has_a_convention(cases: Sequence[Experience]) -> bool:
    """Whether the answers are written in some manner, which may change, and are neither labels nor calls."""
    are_calls = any(is_for_tools(case.environment) for case in cases[:1])
    return not (are_calls or has_few_answers([case.answer or "" for case in cases]))


def since_the_change(cases: Sequence[Experience]) -> Sequence[Experience]:
    """Returns the solved cases, oldest first, or only the latest run of one form if that ended a run of another."""
    solved = [case for case in cases if case.answer]
    runs = [list(run) for _, run in itertools.groupby(solved, lambda case: form_of(case.answer or ""))]
    if len(runs) < 2 or len(runs[-1]) < LEAST_OF_THE_NEW or len(runs[-2]) < LEAST_OF_THE_OLD:
        return solved
    # Where forms come and go, they depend on the task, and the nearest examples show which is wanted.
    forms = [form_of(run[0].answer or "") for run in runs]
    return runs[-1] if len(set(forms)) == len(forms) else solved


def form_of(answer: str) -> str:
    """Returns "0/0 A" for "12/03 PELLAM HARDWARE": its signs, and whether numbers, capitals or words lie between."""
    kinds = re.sub(r"[^\W\d_]+", lambda word: "A" if word[0].isupper() and word[0][1:] else "a", answer)
    return re.sub(r"([Aa])(?:[ '-]\1)+", r"\1", re.sub(r"\d+", "0", kinds))
