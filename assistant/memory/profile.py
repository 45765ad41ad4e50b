"""The short card about the user that is in every prompt. It is chosen from the current facts, so is never stale."""

from collections import Counter

from assistant.language.attributes import TOPICS, is_preference
from assistant.language.subjects import may_be_one_person
from assistant.language.times.dates import is_past
from assistant.memory.facts import own_words_of
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from storage.records import ME, Fact

# About 200 tokens.
PROFILE_CHARACTERS = 800
LINE_OVERHEAD = 8
PERSON, TASTE = "person", "taste"
# In the order in which they get room, each with the most lines that it may take.
SECTIONS = {
    "name": 1, "allergy": 6, "diet": 2, "home": 1, "occupation": 1, "employer": 1, "medication": 3, PERSON: 4,
    "health": 2, "study": 1, "age": 1, TASTE: 3,
}  # fmt: skip
# Those of the user's people who are always kept in mind.
CLOSE = ("partner", "child", "dog", "cat")


def profile(memory: Memory, audience: Audience) -> list[Fact]:
    """Returns the facts on the card, the most important first. A fact that does not fit is recalled like any memory."""
    with memory.snapshot():
        facts, withheld = memory.live(Fact), audience.withheld_in(memory)
    facts = [fact for fact in reversed(facts) if fact.id not in withheld and fact.in_profile is not False]
    facts = [fact for fact in facts if not fact.hearsay_of]
    preferences = [fact for fact in facts if is_preference(fact.attribute)]
    chosen = [fact for fact in facts if fact.in_profile or fact.pinned]
    card, room = [], PROFILE_CHARACTERS
    for fact in {fact.id: fact for fact in (*preferences, *chosen, *_worth_keeping_in_mind(facts))}.values():
        # Counted in bytes, since other scripts take more tokens for each character.
        if (cost := len(fact.text.encode()) + LINE_OVERHEAD) <= room:
            card.append(fact)
            room -= cost
    return card


def _worth_keeping_in_mind(facts: list[Fact]) -> list[Fact]:
    """Within a section, what was said most often comes first, and then the newest."""
    sections = [(section, fact) for fact in facts if (section := _section_of(fact))]
    sections.sort(key=lambda pair: (list(SECTIONS).index(pair[0]), *_rank_within(*pair)))
    taken: Counter[str] = Counter()
    introduced, kept = set(), []
    for section, fact in sections:
        if taken[section] < SECTIONS[section] and not (section == PERSON and fact.subject in introduced):
            taken[section] += 1
            introduced.add(fact.subject)
            kept.append(fact)
    return kept


def _rank_within(section: str, fact: Fact) -> tuple[int, ...]:
    if section != PERSON:
        return (-len(fact.sources),)
    return not _is_close(fact), len(own_words_of(fact))  # the plainest introduction


def _is_close(fact: Fact) -> bool:
    return any(may_be_one_person(str(fact.relation), close) for close in CLOSE)


def _section_of(fact: Fact) -> str | None:
    if fact.speaker or fact.form == "event" or fact.stance not in ("holds", "began"):
        return None
    if fact.attribute == "health" and fact.stance == "holds" and is_past(fact.text):  # how one felt on some day
        return None
    if fact.subject != ME:
        introduces = len(own_words_of(fact)) <= 1 or (_is_close(fact) and fact.attribute in (*TOPICS["people"], "age"))
        return (
            PERSON if fact.relation and fact.subject[0].isupper() and fact.subject in fact.text and introduces else None
        )
    return fact.attribute if fact.attribute in SECTIONS else TASTE if fact.form == "taste" else None
