"""Makes, ends and groups facts."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.language.attributes import topic_of
from assistant.language.cues import CEASED, key_terms
from assistant.language.reader import Classification
from assistant.language.subjects import Subject
from assistant.memory.store import Memory
from storage.records import ME, Fact, Message, Stance

# The conversation of the statements that the user made as facts. Sleep extracts no further facts from it.
REMEMBERED = "remembered"


def new_fact(
    claim: str,
    message: Message,
    subject: Subject,
    reading: Classification,
    when: str | None = None,
    also_from: str | None = None,
) -> Fact:
    """Makes a fact of a claim in `message`. If the message has a speaker, "I" means that speaker."""
    sources = tuple(dict.fromkeys((message.id, also_from or message.id)))
    about = subject.about
    if message.speaker:
        about = message.speaker if about == ME else about.replace("my ", f"{message.speaker}'s ", 1)
    return Fact(
        text=f"{message.speaker}: {claim}" if message.speaker else claim,
        at=message.at,
        sources=sources,
        wording_sources=len(sources),
        subject=about,
        about=about,
        relation=subject.relation,
        speaker=message.speaker,
        attribute=reading.attribute,
        stance=_stance(claim, reading, when, message),
        when=when,
        since=message.at,
        learnt_at=now(),
    )


def _stance(claim: str, reading: Classification, when: str | None, message: Message) -> Stance:
    if CEASED.search(claim) and reading.stance != "wish":
        return "ended"
    # Being hired yesterday happened once, and still holds.
    recent = when is not None and when >= f"{message.at - timedelta(days=62):%Y-%m}"
    lasts = recent and reading.attribute in ("home", "employer")
    return "began" if reading.stance == "once" and lasts else reading.stance


def ended(old: Fact, successor: Fact) -> Fact:
    """Returns `old` as a past fact that `successor` has replaced."""
    return replace(old, status="past", until=successor.at, replaced_by=successor.id)


def is_accounted_for(fact: Fact, known: Iterable[Fact]) -> bool:
    """Whether the fact's message has already given the same fact, among `known`.

    Similar words are enough if the user ruled on the known fact, which may have been worded differently.
    """
    words = key_terms(fact.text)
    for other in known:
        if fact.sources[0] in other.sources:
            theirs = key_terms(other.text)
            alike = other.verdict and len(words & theirs) > len(words | theirs) / 2
            if alike or other.text.casefold() == fact.text.casefold():
                return True
    return False


def by_topic(memory: Memory) -> dict[str, list[Fact]]:
    """Groups the user's current facts by topic, oldest first."""
    grouped = defaultdict(list)
    for fact in memory.live(Fact):
        if (topic := topic_of(fact.attribute)) and not fact.hearsay_of:
            grouped[topic].append(fact)
    return dict(grouped)
