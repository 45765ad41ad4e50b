"""Facts from the user's own statements. The model proposes simple sentences, and checks decide."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from assistant.language.statements import own_sentences, sort_out
from assistant.memory.checkpoints import checkpoint, checkpoint_id, state_of
from assistant.memory.conversations import by_conversation
from assistant.memory.facts import REMEMBERED, is_accounted_for
from assistant.memory.preferences import preference_facts
from assistant.memory.provenance import Successors
from assistant.memory.store import Memory
from assistant.sleep import claims
from assistant.sleep.proposals import Pass
from assistant.sleep.task import Task, Workbench
from storage.records import Fact, Message, Note, Record

STEP = "extract"
DONE = ""
SENTENCES_AT_ONCE = 8


def pending(bench: Workbench) -> list[Task]:
    """The newest conversation or note first, and each from its start, since "she" refers back."""
    conversations = by_conversation(bench.memory)
    conversations.pop(REMEMBERED, None)
    told: list[Sequence[Message | Note]] = [
        *([message for message in messages if message.role == "user"] for messages in conversations.values()),
        *([note] for note in bench.memory.live(Note) if note.place and note.place.own),
    ]
    tasks = []
    for said in sorted(filter(None, told), key=lambda said: said[-1].at, reverse=True):
        for before, message in zip([None, *said], said, strict=False):
            if (state := state_of(bench.memory, STEP, message.id)) != DONE:
                work = partial(_extract, bench, message, int(state or 0), before)
                tasks.append(Task(f"{STEP} {message.id} {state or 0}", [message], work))
    return tasks


def is_extracted(memory: Memory, message: Message | Note) -> bool:
    return state_of(memory, STEP, message.id) == DONE


def awaits_sleep(memory: Memory, message: Message) -> bool:
    if message.conversation == REMEMBERED:  # its fact was made at once, and may since have been rejected
        return any((fact.stage, fact.status) == ("unread", "current") for fact in memory.facts_of(message))
    return not is_extracted(memory, message)


def reopening(message_id: str) -> str:
    """The id of the record whose removal makes sleep read the message again."""
    return checkpoint_id(STEP, message_id)


def withdrawn(
    memory: Memory, replaced: Collection[str], at: datetime | None = None, but: Collection[str] = ()
) -> tuple[list[Fact], Successors]:
    """The facts that replaced messages or notes lose, and the removals that have their other sources read again."""
    facts = (fact for fact in memory.live(Fact) if fact.id not in but) if replaced else ()
    lost = [fact for fact in facts if any(source in replaced for source in fact.sources)]
    reread = [reopening(source) for fact in lost for source in fact.sources if source not in replaced]
    past = [
        replace(
            fact,
            status="past",
            until=at or fact.at,
            sources=(next(source for source in fact.sources if source in replaced),),
            wording_sources=1,
        )
        for fact in lost
    ]
    return past, dict.fromkeys(filter(memory.get, reread))


def _extract(bench: Workbench, source: Message | Note, start: int, before: Message | Note | None) -> None:
    message = source.as_message() if isinstance(source, Note) else source
    own, end = own_sentences(message), start + SENTENCES_AT_ONCE
    said = sort_out(own[start:end], bench.runtime.reader)
    known = bench.memory.all(Fact)
    facts = preference_facts(said.preferences, message, bench.runtime.reader)
    records: list[Record] = []
    recent = {said.id for said in (before, message) if said}
    reading = Pass(bench, message, [fact for fact in known if fact.sources[0] in recent])
    for sentence in said.statements:
        if proposed := claims.split(sentence, bench):
            facts += reading.facts_of(sentence, proposed)
        elif not records:
            records.append(bench.change("set aside", "The model gave no usable answer for a sentence.", message.id))
    for fact in facts:
        if not is_accounted_for(fact, known):
            known.append(fact)
            records += [fact, bench.change("learnt", "You said so.", fact.id)]
    records.append(checkpoint(STEP, message.id, [message], DONE if said.framed or end >= len(own) else str(end)))
    bench.commit(records, [source, *filter(None, [before])])
