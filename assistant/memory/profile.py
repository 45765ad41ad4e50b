"""The short card about the user that is in every prompt. It is chosen from the current facts, so is never stale."""

from assistant.language.attributes import PROFILE, is_preference
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from storage.records import ME, Fact

# About 150 tokens.
PROFILE_CHARACTERS = 600
LINE_OVERHEAD = 8


def profile(memory: Memory, audience: Audience) -> list[Fact]:
    """Returns the facts on the card, the most important first. A fact that does not fit is recalled like any memory."""
    with memory.snapshot():
        facts, withheld = memory.live(Fact), audience.withheld_in(memory)
    ranked = [(rank, fact) for fact in reversed(facts) if fact.id not in withheld and (rank := _rank(fact)) is not None]
    chosen, room = [], PROFILE_CHARACTERS
    for _, fact in sorted(ranked, key=lambda pair: pair[0]):
        # Counted in bytes, since other scripts take more tokens for each character.
        if (cost := len(fact.text.encode()) + LINE_OVERHEAD) <= room:
            chosen.append(fact)
            room -= cost
    return chosen


def _rank(fact: Fact) -> int | None:
    if fact.in_profile is False or fact.hearsay_of:
        return None
    if is_preference(fact.attribute):
        return 0
    if fact.in_profile or fact.pinned:
        return 1
    if fact.subject == ME and fact.attribute in PROFILE and fact.stance in ("holds", "began"):
        return 2 + PROFILE.index(fact.attribute)
    return None
