"""Chooses between the quick way to an answer, which reads a few excerpts, and the slow way, which plans."""

from assistant.answers.briefing import Briefing
from assistant.answers.evidence import POSSIBLE, SURE
from assistant.answers.hints import ITEM_TOPIC, told_number
from assistant.language.numbers import numbers
from assistant.language.operations import SURELY_COMPOUND, Operation, operation_in
from assistant.language.questions import form_of
from assistant.language.times.dates import without_dates

# How likely a question must be to take several memories, for the slow way to come first or to follow a failure.
LEAST_TO_PLAN, LEAST_TO_TRY = 0.5, 0.12
LEAST_FOR_THE_LIKELIEST = 0.3


def first_try(briefing: Briefing) -> Operation:
    """Returns "simple" for the quick way. Only the slow way looks at enough memories to count."""
    is_in_doubt = not briefing.asks_for_a_fact or _has_an_answer_in_words(briefing)
    operation = _operation(briefing, SURELY_COMPOUND if is_in_doubt else LEAST_TO_PLAN)
    if briefing.query and briefing.query.operations[operation] < LEAST_FOR_THE_LIKELIEST:
        operation = "simple"
    return "count" if operation == "simple" and _asks_how_many(briefing) and not _has_a_number(briefing) else operation


def second_try(briefing: Briefing) -> Operation:
    return _operation(briefing, LEAST_TO_TRY)


def quick_way_may_follow(briefing: Briefing) -> bool:
    """The quick way would give one price for a total, so it follows a failure only if the question may be simple."""
    if first_try(briefing) == "count" and _asks_how_many(briefing):  # the model would count the notes that it is shown
        return _has_a_number(briefing) or has_a_better_count(briefing)
    return briefing.trust == "given" or (briefing.trust != "none" and _may_be_simple(briefing))


def has_a_better_count(briefing: Briefing) -> bool:
    """Whether the hint counts things of a known attribute, or a number was told. Either beats an unsure count."""
    if first_try(briefing) != "count" or not _may_be_simple(briefing):
        return False
    is_told = any(numbers(without_dates(each.answer)) and each.confidence >= POSSIBLE for each in briefing.excerpts[:2])
    is_told &= _operation(briefing, LEAST_TO_TRY) == "simple"
    is_of_an_attribute = any(excerpt.topic >= ITEM_TOPIC for excerpt in briefing.excerpts)
    return is_told or (bool(briefing.hint) and is_of_an_attribute)


def _asks_how_many(briefing: Briefing) -> bool:
    query = briefing.query
    return bool(briefing.asks_for_a_fact and query and not query.of_a_reply and form_of(query.text) == "count")


def _has_a_number(briefing: Briefing) -> bool:
    return any(map(told_number, briefing.excerpts[:1]))


def _has_an_answer_in_words(briefing: Briefing) -> bool:
    """Whether the finder is sure of an answer that is no amount, which speaks against a total and its like."""
    is_of_amounts = _operation(briefing, LEAST_TO_PLAN) in ("total", "average", "difference", "share", "change")
    return is_of_amounts and any(each.confidence >= SURE and not numbers(each.answer) for each in briefing.excerpts[:1])


def _may_be_simple(briefing: Briefing) -> bool:
    return _operation(briefing, SURELY_COMPOUND) == "simple"


def _operation(briefing: Briefing, least: float) -> Operation:
    return operation_in(briefing.query.operations, least) if briefing.query and briefing.may_reckon else "simple"
