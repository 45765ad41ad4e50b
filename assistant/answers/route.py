"""Chooses between the quick way to an answer, which reads a few excerpts, and the slow way, which plans."""

from assistant.answers.briefing import Briefing
from assistant.language.numbers import numbers
from assistant.language.operations import SURELY_COMPOUND, Operation, operation_in
from assistant.language.questions import form_of

# How likely a question must be to take several memories, for the slow way to come first or to follow a failure.
LEAST_TO_PLAN, LEAST_TO_TRY = 0.5, 0.12


def first_try(briefing: Briefing) -> Operation:
    """Returns "simple" for the quick way. Only the slow way looks at enough memories to count."""
    operation = _operation(briefing, LEAST_TO_PLAN if briefing.asks_for_a_fact else SURELY_COMPOUND)
    asks_how_many = briefing.asks_for_a_fact and briefing.query and form_of(briefing.query.text) == "count"
    has_a_number = briefing.excerpts and (found := briefing.excerpts[0].finding) and numbers(found.text)
    return "count" if operation == "simple" and asks_how_many and not has_a_number else operation


def second_try(briefing: Briefing) -> Operation:
    return _operation(briefing, LEAST_TO_TRY)


def quick_way_may_follow(briefing: Briefing) -> bool:
    """The quick way would give one price for a total, so it follows a failure only if the question may be simple."""
    return briefing.trust == "given" or (briefing.trust != "none" and _may_be_simple(briefing))


def has_a_better_count(briefing: Briefing) -> bool:
    """Whether the hint counts things of a known attribute, such as allergies, which beats an unsure count."""
    return bool(briefing.hint) and _may_be_simple(briefing) and first_try(briefing) == "count"


def _may_be_simple(briefing: Briefing) -> bool:
    return _operation(briefing, SURELY_COMPOUND) == "simple"


def _operation(briefing: Briefing, least: float) -> Operation:
    return operation_in(briefing.query.operations, least) if briefing.query and briefing.may_reckon else "simple"
