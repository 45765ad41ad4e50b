"""Learns facts from the user's own statements. The model proposes sentences, and checks decide which stay."""

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from assistant.inference.punctuation import punctuated
from assistant.language.clause import CHANGES, only_tell
from assistant.language.cues import key_terms
from assistant.language.statements import own_sentences, without_the_request
from assistant.language.terms import terms
from assistant.language.voice import POINTER
from assistant.memory.extraction import FACTS_STEP, marked
from assistant.memory.facts import is_accounted_for
from assistant.memory.preferences import preference_facts
from assistant.sleep.background import background_of
from assistant.sleep.claims import claims_in
from assistant.sleep.proposals import Passage
from assistant.sleep.renew import renewal
from assistant.sleep.sift import Telling, sorted_out, unread
from assistant.sleep.task import SleepContext, Task
from storage.records import NOTES, Fact, Message, Note, Record, Reminder

# A step is kept short, since a key press loses the one in hand.
SENTENCES_AT_ONCE, CHARACTERS_AT_ONCE = 8, 700


def pending(context: SleepContext) -> list[Task]:
    """Returns a task for each message that tells something and is not yet fully read."""
    return _tasks(context, is_repeat=False)


def pending_again(context: SleepContext) -> list[Task]:
    """Returns a task for each message whose facts an earlier release made, and which have no form yet."""
    return _tasks(context, is_repeat=True)


def _tasks(context: SleepContext, is_repeat: bool) -> list[Task]:
    waiting = (each for each in unread(context.memory) if each.bookmark.is_repeat == is_repeat)
    return [
        Task(f"{FACTS_STEP} {each.source.id} {each.bookmark.start}", [each.source], partial(_extract, context, each))
        for each in sorted((each for each in waiting if each.bookmark.worth is not None), key=_urgency)
    ]


def _urgency(telling: Telling) -> tuple[float, ...]:
    """What was typed comes first, in its order. Of an import, the most useful comes first, and then the newest."""
    if telling.source.origin.via != "imported":
        return 0, telling.source.at.timestamp()
    return 1, -(telling.bookmark.worth or 0), -telling.source.at.timestamp()


def _extract(context: SleepContext, telling: Telling) -> None:
    message, reader, start = telling.message, context.runtime.reader, telling.bookmark.start
    own = own_sentences(message)
    step = _next_sentences(own[start:])
    said, end = sorted_out(telling, step, reader), start + len(step)
    facts, basis = preference_facts(said.preferences, message, reader), list[Record]([telling.source])
    records: list[Record] = []
    may_ask = not only_tell(message.acts)
    if told := [*said.hearsay, *(without_the_request(each, reader) if may_ask else each for each in said.statements)]:
        told.sort(key=message.text.find)
        before = [*telling.before, *_start_of(message, own[:start])]
        model = context.model_for([telling.source])
        written = {sentence: punctuated(sentence, model, context.stop) for sentence in told}
        passage = _passage(context, telling, written, said.hearsay, before)
        shown = passage.background
        if not (claims := claims_in("\n".join(written.values()), model, context.stop, shown.notes, shown.earlier)):
            records.append(context.change("set aside", "The model gave no usable answer for a sentence.", message.id))
        facts += _without_blends(list(passage.facts_of(claims)), [line.record for line in shown.lines], message)
        basis += [line.record for line in passage.background.lines if line.source != message.id]

    is_done = said.framed or end >= len(own)
    known = context.memory.facts_of(telling.source)
    renewed = renewal(context.memory, message, facts, is_done, reader)
    known = list(({fact.id: fact for fact in (*known, *renewed.revised)}).values())
    for fact in renewed.fresh:
        if not is_accounted_for(fact, known):
            known.append(fact)
            records += [fact, context.change("learnt", "You said so.", fact.id)]
    mark = marked(telling.source, None if is_done else telling.bookmark._replace(start=end))
    context.commit([*renewed.revised, *records, mark], [*basis, *renewed.basis], renewed.removed)


def _without_blends(facts: Sequence[Fact], shown: Sequence[Record], message: Message) -> list[Fact]:
    """Drops a fact that only joins an earlier one to another of `facts`. It would outlast a change to either."""
    if POINTER.search(message.text):  # then a fact rightly takes its subject from an earlier one
        return list(facts)
    said = set(terms(message.text))

    def is_a_blend(fact: Fact) -> bool:
        own, others = key_terms(fact.text), {term for each in facts if each != fact for term in terms(each.text)}
        earlier = (key_terms(each.text) for each in shown if isinstance(each, Fact) and not each.relation)
        return any(its and its.isdisjoint(said) and its < own <= its | others for its in earlier)

    kept = [fact for fact in facts if not is_a_blend(fact)]
    return kept or list(facts)


def _next_sentences(left: Sequence[str]) -> list[str]:
    step = list(left[:1])
    for sentence in left[1:SENTENCES_AT_ONCE]:
        if sum(map(len, step)) + len(sentence) > CHARACTERS_AT_ONCE:
            break
        step.append(sentence)
    return step


def _start_of(message: Message, read: Sequence[str]) -> list[Message]:
    """The part of a long message that was read already stands as the turn before."""
    return [replace(message, text="\n".join(read), pasted=())] if read else []


def _passage(
    context: SleepContext, telling: Telling, told: Mapping[str, str], hearsay: Sequence[str], before: Sequence[Message]
) -> Passage:
    runtime, message = context.runtime, telling.message
    before = [said for said in before if said.speaker == message.speaker or said.role == "assistant"]
    known = [
        fact
        for fact in context.memory.live(Fact)
        if fact.relation or any(said.id in fact.sources for said in before)
        if fact.speaker == message.speaker and not fact.hearsay_of and fact.at <= message.at
    ]
    background = background_of(" ".join(told), context.showable(before), context.showable(known), runtime.reader)
    items = (note for note in context.memory.all(Note) if not note.place and note.list != NOTES)
    made = (*items, *context.memory.all(Reminder)) if not CHANGES.isdisjoint(message.acts) else ()
    requested = {term for record in made if message.id in record.sources for term in terms(record.text)}
    return Passage(message, told, hearsay, background, requested, runtime.reader, runtime.verifier)
