"""Makes, ends and groups facts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.language.attributes import HAPPENINGS, REPEATING, TASTES, topic_of
from assistant.language.cues import CEASED, closest, key_terms
from assistant.language.numbers import numbers
from assistant.language.reader import Classification
from assistant.language.sentences import sentences
from assistant.language.subjects import Subject
from assistant.language.terms import terms
from assistant.memory.store import Memory
from storage.records import ME, Fact, FactForm, Message, Stance

# The conversation of the statements that the user made as facts. Sleep extracts no further facts from it.
REMEMBERED = "remembered"


def new_fact(
    claim: str,
    message: Message,
    subject: Subject,
    reading: Classification,
    when: str | None = None,
    also_from: Sequence[str] = (),
) -> Fact:
    """Makes a fact of a claim in `message`. If the message has a speaker, "I" means that speaker.

    `also_from` are the ids of other messages that gave words to the claim.
    """
    sources = tuple(dict.fromkeys((message.id, *also_from)))
    stance = _stance(claim, reading, when, message)
    form = _form(reading.attribute, stance)
    is_a_habit = stance == "holds" and reading.attribute in REPEATING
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
        stance=stance,
        form=form,
        when=None if is_a_habit else when,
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


def _form(attribute: str, stance: Stance) -> FactForm:
    """Moving house is a state's beginning, and so no event."""
    return "taste" if attribute in TASTES else "event" if attribute in HAPPENINGS or stance == "once" else "state"


def with_form(fact: Fact) -> Fact:
    """Returns the fact with the form that its attribute and stance imply."""
    return replace(fact, form=_form(fact.attribute, fact.stance))


def is_over(fact: Fact) -> bool:
    """Whether it tells of something that had happened by then. Unlike a state or a plan, that stays true."""
    lay_ahead = fact.when and fact.when > (fact.since or fact.at).date().isoformat()[: len(fact.when)]
    return fact.stance == "once" and not lay_ahead


def claim_of(fact: Fact) -> str:
    return fact.text.removeprefix(f"{fact.speaker}: ")


def own_words_of(fact: Fact) -> set[str]:
    """Returns the key terms and numbers of what a fact says about its subject, without the subject's own names."""
    claim = claim_of(fact)
    return (key_terms(claim) | numbers(claim)) - set(terms(f"{fact.subject} {fact.about} {fact.relation}"))


def words_behind(fact: Fact, memory: Memory) -> str:
    """Returns the sentence of the user's that a fact came from."""
    source = memory.get(fact.sources[0])
    if isinstance(source, Message) and fact.quote:
        return source.text[slice(*fact.quote)]
    return closest(fact.text, sentences(source.text)) if source else fact.text


def are_alike(one: Fact, other: Fact) -> bool:
    """Whether two facts of one message stand for the same words of it, however each was worded."""
    if ME not in (one.subject, other.subject) and set(terms(one.subject)).isdisjoint(
        terms(f"{other.subject} {other.text}")
    ):
        return False
    first, second = own_words_of(one), own_words_of(other)
    if not (first and second):
        return key_terms(one.text) == key_terms(other.text)
    return len(first & second) > min(len(first), len(second)) / 2


def ended(old: Fact, successor: Fact) -> Fact:
    """Returns `old` as a past fact that `successor` has replaced."""
    return replace(old, status="past", until=successor.at, replaced_by=successor.id)


def is_accounted_for(fact: Fact, known: Iterable[Fact]) -> bool:
    """Whether the fact's message has already given the same fact, among `known`.

    Similar words are enough if the user ruled on the known fact, which may have been worded differently.
    """
    return any(
        other.text.casefold() == fact.text.casefold() or (other.verdict and are_alike(fact, other))
        for other in known
        if fact.sources[0] in other.sources
    )


def by_topic(memory: Memory) -> dict[str, list[Fact]]:
    """Groups the user's current facts by topic, oldest first."""
    grouped = defaultdict(list)
    for fact in memory.live(Fact):
        if (topic := topic_of(fact.attribute)) and not fact.hearsay_of:
            grouped[topic].append(fact)
    return dict(grouped)
