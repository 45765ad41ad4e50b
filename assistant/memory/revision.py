"""Decides what a later message does to earlier facts. Sleep stores the outcome, and until then chat works it out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, NamedTuple

from assistant.language.attributes import OTHER, SINGLE, is_preference
from assistant.language.changes import ChangeHead, Pair, Relation
from assistant.language.cues import ADDITION, CHANGE, key_terms, names
from assistant.language.descriptions import are_numbered_apart, fill_other_slots, share_only_a_subject, slot_in
from assistant.language.detection import is_english, locale_of
from assistant.language.locale import ENGLISH
from assistant.language.numbers import DIGITS, numbers
from assistant.language.slips import JUST_SAID_SECONDS, Slip, may_correct, slip_corrected
from assistant.language.statements import own_sentences
from assistant.language.terms import terms
from assistant.language.times.dates import is_past, moves_a_day, without_dates
from assistant.language.voice import FIRST_PERSON
from assistant.memory.facts import claim_of, is_over, own_words_of
from storage.records import ME, Fact, Message

# The head's probabilities. A wrong replacement hides a true fact, so the user is asked about the band below.
LEAST_TO_DECIDE, LEAST_FOR_DISTANT_FACTS, LEAST_TO_DOUBT = 0.6, 0.8, 0.42
# Between these, a model that is trusted with the job has the last word.
UNSURE = (0.15, 0.85)
OLDEST_NEWS = timedelta(days=31)

Verdict = Literal["replaces", "same", "both", "unsure"]
Judge = Callable[[Pair], Relation | None]


class Statement(NamedTuple):
    fact: Fact
    sentence: str  # the words that the fact came from


@dataclass(frozen=True)
class Reviser:
    head: ChangeHead
    judge: Judge | None = None

    def verdict(self, old: Fact, new: Statement) -> Verdict:
        """Returns what `new`, which was said later, does to `old`."""
        if is_preference(old.attribute) or is_preference(new.fact.attribute):
            return "replaces" if old.attribute == new.fact.attribute else "both"
        if not may_replace(old, new):
            return "both"
        if _gives_a_new_amount(old, new) or _moves_the_day(old, new) or _moves_house(old, new):
            return "replaces"
        pair = Pair(claim_of(old), claim_of(new.fact), new.sentence)
        chances = self.head.chances(pair) if _head_can_read(pair) else _by_structure(old, new.fact)
        if _are_on_other_matters(old, new.fact) and not (CHANGE.search(pair.said) or moves_a_day(pair.said)):
            chances["replaces"] = min(chances["replaces"], UNSURE[0])
        return self.weighed(pair, chances, _least_to_replace(old, new))

    def weighed(self, pair: Pair, chances: Mapping[Relation, float], least: float = LEAST_TO_DECIDE) -> Verdict:
        """Decides by the head's `chances`, where the head is sure or there is no judge."""
        is_unsure = UNSURE[0] <= chances["replaces"] < max(UNSURE[1], least)
        if self.judge and is_unsure and (relation := self.judge(pair)):
            return relation
        if chances["replaces"] >= (LEAST_TO_DOUBT if least <= LEAST_TO_DECIDE else LEAST_TO_DECIDE):
            return "replaces" if chances["replaces"] >= least else "unsure"
        return "same" if chances["same"] >= LEAST_TO_DECIDE else "both"


def may_replace(old: Fact, new: Statement) -> bool:
    """Whether the two are about one thing, and `new` is of a kind that can end `old`. No model runs."""
    later = new.fact
    if later.stance == "wish" or is_over(old) or _is_history(later, old) or old.speaker != later.speaker:
        return False
    if (old.sources and old.sources[:1] == later.sources[:1]) or are_numbered_apart(claim_of(old), claim_of(later)):
        return False
    if later.when and moves_a_day(claim_of(later)) and _both_lie_ahead(later) and old.attribute not in SINGLE:
        return bool(old.when and _words_in_common(old, later))  # only a day can give way to another
    if old.relation and old.relation == later.relation and _only_introduces(old) and _only_introduces(later):
        return old.subject != later.subject  # one can have a new manager, or a second sister
    if old.form == "taste" and not (_share_a_word(old, new) or slot_in(claim_of(old))):  # tastes add up
        return False
    fills_the_slot = (old.slot and old.slot == later.slot) or old.attribute == later.attribute != OTHER
    return _share_a_subject(old, later) and bool(fills_the_slot or _share_a_word(old, new) or later.stance == "ended")


def slips_put_right(message: Message, earlier: Sequence[Fact], last: Sequence[Fact]) -> Iterator[tuple[Fact, Slip]]:
    """Yields each fact that repeats a slip which `message` corrects. `last` are the facts of the message before it."""
    if not may_correct(message.text):
        return
    just_said = [fact for fact in earlier if (message.at - fact.at).total_seconds() <= JUST_SAID_SECONDS]
    groups = (earlier, just_said, [fact for fact in last if fact in just_said])
    if found := slip_corrected(" ".join(own_sentences(message)), *([fact.text for fact in each] for each in groups)):
        slip, mistaken = found
        yield from ((fact, slip) for fact in earlier if fact.text in mistaken)


def _least_to_replace(old: Fact, new: Statement) -> float:
    if _is_another_day(old, new) and _words_in_common(old, new.fact):
        return (LEAST_TO_DECIDE + LEAST_TO_DOUBT) / 2
    if _are_other_plans(old, new):
        return 1
    if old.attribute == new.fact.attribute in ("home", "employer") and old.at.date() != new.fact.at.date():
        return (LEAST_TO_DECIDE + LEAST_TO_DOUBT) / 2  # few have two
    return (
        LEAST_TO_DECIDE
        if old.attribute == new.fact.attribute in SINGLE or _share_a_word(old, new)
        else LEAST_FOR_DISTANT_FACTS
    )


def _gives_a_new_amount(old: Fact, new: Statement) -> bool:
    """Whether two states each hold one number, of the same thing and in the same unit."""
    before, after = (without_dates(claim_of(fact)) for fact in (old, new.fact))
    if not len(numbers(before)) == len(numbers(after)) == 1 or numbers(before) == numbers(after):
        return False
    if old.attribute != new.fact.attribute or old.subject != new.fact.subject or ADDITION.search(new.sentence):
        return False
    if old.attribute == "age":
        return True
    first, second = key_terms(before), key_terms(after)
    counted = _what_is_counted(before), _what_is_counted(after)
    is_of_one_thing = first <= second or second <= first or (counted[0] == counted[1] and len(counted[0]) > 1)
    is_restated = first == second or (is_of_one_thing and bool(CHANGE.search(new.sentence)))
    return old.form == new.fact.form == "state" and counted[0][:1] == counted[1][:1] and is_restated


def _what_is_counted(text: str) -> list[str]:
    """Returns the two terms after the number: its unit and, as in "20 mg of codeine", the thing."""
    found = DIGITS.search(text)
    return terms(text[found.end() :])[:2] if found else []


def _moves_the_day(old: Fact, new: Statement) -> bool:
    """Whether `new` says that a plan which it names has been moved to another day."""
    return _is_another_day(old, new) and len(_words_in_common(old, new.fact)) > 1


def _moves_house(old: Fact, new: Statement) -> bool:
    """Whether `new` tells of a move to a place that `old` does not name."""
    before, after = (set(names(without_dates(claim_of(fact)))) for fact in (old, new.fact))
    is_a_move = old.attribute == new.fact.attribute == "home" and new.fact.stance == "began" and is_past(new.fact.text)
    is_elsewhere = bool(before and after) and before.isdisjoint(after) and old.subject == new.fact.subject
    return is_a_move and is_elsewhere and old.at.date() != new.fact.at.date() and not ADDITION.search(new.sentence)


def _words_in_common(*facts: Fact) -> set[str]:
    return set.intersection(*(key_terms(without_dates(claim_of(fact))) for fact in facts))


def _is_another_day(old: Fact, new: Statement) -> bool:
    return _both_lie_ahead(old, new.fact) and old.when != new.fact.when and moves_a_day(new.sentence)


def _are_on_other_matters(old: Fact, new: Fact) -> bool:
    """The verifier finds that any two things said of one parrot contradict each other."""
    if fill_other_slots(claim_of(old), claim_of(new)):
        return True
    are_unlike = new.attribute == OTHER != old.attribute and not _words_in_common(old, new)
    is_apart = are_unlike or share_only_a_subject(claim_of(old), claim_of(new))
    return new.stance == "holds" and old.attribute not in SINGLE and is_apart


def _both_lie_ahead(*facts: Fact) -> bool:
    return all(fact.when and fact.when > fact.at.date().isoformat() for fact in facts)


def _are_other_plans(old: Fact, new: Statement) -> bool:
    """Whether two dated facts share no more than their subject, as an arrival and a departure do."""
    subject = set(terms(f"{old.subject} {new.fact.subject}"))
    words = [set(terms(without_dates(text))) - subject for text in (claim_of(old), claim_of(new.fact))]
    return _both_lie_ahead(old, new.fact) and all(words) and words[0].isdisjoint(words[1])


def _head_can_read(pair: Pair) -> bool:
    """The verifier knows English alone, and finds that any two other sentences contradict each other."""
    texts = (pair.old, pair.new, pair.said)
    return all(locale_of(text) == ENGLISH for text in texts[:2]) and any(map(is_english, texts))


def _by_structure(old: Fact, new: Fact) -> dict[Relation, float]:
    same_slot, same_attribute = bool(old.slot and old.slot == new.slot), old.attribute == new.attribute != OTHER
    if terms(old.text) == terms(new.text):
        return {"replaces": 0, "same": 1}
    if same_attribute and old.attribute in SINGLE and (same_slot or not new.slot):
        return {"replaces": LEAST_TO_DECIDE, "same": 0}
    return {"replaces": LEAST_TO_DOUBT if same_slot else UNSURE[0] * same_attribute, "same": 0}


def _share_a_word(old: Fact, new: Statement) -> bool:
    return not own_words_of(old).isdisjoint(own_words_of(new.fact) | key_terms(new.sentence))


def _share_a_subject(old: Fact, new: Fact) -> bool:
    """A thing of the user's may be the subject of one fact, while the other names it, or says only "the deadline"."""
    if old.subject == new.subject:
        return True
    mine, other = (old, new) if old.subject == (old.speaker or ME) else (new, old)
    is_named = set(terms(other.subject)) <= set(terms(mine.text))
    is_nobodys = not (other.relation or FIRST_PERSON.search(claim_of(mine))) and own_words_of(mine) & own_words_of(
        other
    )
    # "The vet doubled my dose" is about the dose.
    is_done_to_me = (
        old.attribute == new.attribute != OTHER and not other.relation and FIRST_PERSON.search(claim_of(other))
    )
    is_my_matter = is_done_to_me and own_words_of(mine) & own_words_of(other)
    return mine.subject == (mine.speaker or ME) and bool(is_named or is_nobodys or is_my_matter)


def _is_history(new: Fact, old: Fact) -> bool:
    """Whether `new`, though told later, is about a time well before `old`."""
    horizon = ((old.since or old.at) - OLDEST_NEWS).date().isoformat()
    return bool(new.when and new.when < horizon[: len(new.when)])


def _only_introduces(fact: Fact) -> bool:
    return not own_words_of(fact)
