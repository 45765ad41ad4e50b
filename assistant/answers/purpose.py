"""Decides what a message wants from memory."""

from collections.abc import Iterator, Sequence
from typing import Literal

from assistant.answers.advice import asks_for_food
from assistant.answers.excerpts import Excerpt
from assistant.language.clause import TELLING
from assistant.language.cues import key_terms
from assistant.language.descriptions import numbers_another
from assistant.language.lemmas import is_a_word
from assistant.language.numbers import DIGITS
from assistant.language.operations import SURELY_COMPOUND, operation_in
from assistant.language.questions import asks_also_why, is_question
from assistant.language.sentences import sentences
from assistant.language.subjects import people_in
from assistant.language.terms import terms
from assistant.language.times.periods import without_periods
from assistant.language.voice import speaks_of_own_life
from assistant.recall.query import Query
from assistant.recall.search import ANSWERS
from storage.records import ME, Fact, Message

# A fact is something that only the user can have told. An account is of a period, or of what the assistant said.
Purpose = Literal["fact", "account", "advice", "other"]

# "What is the gate code?" is personal, and "How old is Shakira?" is not. A search that fails ends the turn, so the
# head has to be surer of that than of anything else.
LEAST_PERSONAL, MOST_TELLING = 0.5, 0.3
# When a memory seems to answer the question, a lower probability will do.
LEAST_WHEN_ANSWERED, LEAST_WITH_A_NAME, LEAST_FOR_AN_ACCOUNT = 0.1, 0.2, 0.3
SURELY_SIMPLE, LIKELY_COMPOUND = 0.95, 0.6


def purpose_of(message: Message, query: Query, found: Sequence[Excerpt]) -> Purpose:
    intent = query.request.intent
    if message.pasted:
        return "advice" if intent == "advice" else "other"
    if query.of_a_reply and not any(excerpt.speaker for excerpt in found):
        return "account"
    if asks_also_why(query.text) and _wants_an_account(query, found):
        return "account"
    if _wants_a_fact(query, found):
        return "fact"
    if intent in ("reply", "overview") or (intent == "general" and _wants_an_account(query, found)):
        return "account"
    return "advice" if intent == "advice" or asks_for_food(query) else "other"


def _wants_a_fact(query: Query, found: Sequence[Excerpt]) -> bool:
    intent, personal = query.request.intent, query.request.intents["personal"]
    if personal >= LEAST_PERSONAL and (query.request.intents["telling"] < MOST_TELLING or "?" in query.text):
        return True
    asks = any(map(is_question, sentences(query.text)))
    if intent == "telling" and not asks:
        return False
    if asks and any(numbers_another(query.text, excerpt.words) for excerpt in found if _is_the_users(excerpt)):
        return intent != "general" or query.operations["general"] < LEAST_PERSONAL
    if asks and intent != "advice" and _is_surely_of_ones_own(query) and may_be_about_the_user(query, found):
        return True
    names_someone = asks and any(query.terms & names for names in _people(found))
    if names_someone and (intent not in ("advice", "reply") or any(excerpt.speaker for excerpt in found)):
        return True
    if asks and personal >= LEAST_WITH_A_NAME and not asks_for_food(query) and _has_a_name_from(found, query):
        return True
    return personal >= LEAST_WHEN_ANSWERED and any((excerpt.relevance or 0) > ANSWERS for excerpt in found)


def _has_a_name_from(found: Sequence[Excerpt], query: Query) -> bool:
    """Whether the user has told of something that the question calls by a word which no dictionary knows."""
    news = (each for each in found if _is_the_users(each) and TELLING.issuperset(getattr(each.record, "acts", ())))
    told = (word for excerpt in news for word in excerpt.words.split())
    return any(word.isalpha() and query.terms & key_terms(word) and not is_a_word(word.lower()) for word in told)


def _is_surely_of_ones_own(query: Query) -> bool:
    """Whether the head for operations rules out a general question. A problem in words brings its own numbers."""
    least = LIKELY_COMPOUND if query.operations["general"] < 1 - SURELY_SIMPLE else SURELY_COMPOUND
    is_compound = operation_in(query.operations, least) != "simple"
    has_numbers = len(DIGITS.findall(without_periods(query.text))) > 1
    is_personal = 1 - query.operations["general"] - query.operations["said"] >= SURELY_SIMPLE
    return not has_numbers and (is_compound or (is_personal and speaks_of_own_life(query.text)))


def _wants_an_account(query: Query, found: Sequence[Excerpt]) -> bool:
    """As "what did we decide about the roof, and why" does, though no one memory answers it."""
    is_personal = query.request.intents["personal"] >= LEAST_FOR_AN_ACCOUNT and speaks_of_own_life(query.text)
    return is_personal and is_question(query.text) and may_be_about_the_user(query, found)


def may_be_about_the_user(query: Query, found: Sequence[Excerpt]) -> bool:
    """Whether the user has spoken of what a question names. "Was the sofa dearer than the rug?" has no "I" in it."""
    if query.request.intents["telling"] >= MOST_TELLING and not is_question(query.text):
        return False
    return any(key_terms(excerpt.words) & query.terms for excerpt in found if _is_the_users(excerpt))


def _is_the_users(excerpt: Excerpt) -> bool:
    return not (isinstance(excerpt.record, Message) and excerpt.record.role == "assistant")


def asks_of_the_shared_past(query: Query) -> bool:
    """Whether the question is surely about the user's or the assistant's past, unlike "What happened in 1066?".

    The model may know the answer to the latter kind.
    """
    return sum(query.request.intents[intent] for intent in ("personal", "reply", "overview")) >= LEAST_PERSONAL


def _people(excerpts: Sequence[Excerpt]) -> Iterator[set[str]]:
    """Yields, for each excerpt, the names of its speaker and of the user's people whom it mentions."""
    for excerpt in excerpts:
        people = [person.about for sentence in sentences(excerpt.words) for person in people_in(sentence)]
        if isinstance(excerpt.record, Fact) and excerpt.record.relation:
            people.append(excerpt.record.subject)
        yield {term for name in (*people, excerpt.speaker or ME) if name[0].isupper() for term in terms(name)[:1]}
