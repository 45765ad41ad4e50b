"""Learns facts from the user's own statements. The model proposes simple sentences, and checks decide which stay."""

from collections.abc import Sequence
from functools import partial

from assistant.language.statements import own_sentences, sort_out
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.conversations import by_conversation
from assistant.memory.extraction import DONE, FACTS_STEP
from assistant.memory.facts import REMEMBERED, is_accounted_for
from assistant.memory.preferences import preference_facts
from assistant.sleep import claims
from assistant.sleep.proposals import MessagePass
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, Message, Note, Record

SENTENCES_AT_ONCE = 8


def pending(context: SleepContext) -> list[Task]:
    """Returns a task for each of the user's messages and notes that is not yet fully read.

    The newest conversation or note comes first. Each is read from its start, since "she" refers back.
    """
    conversations = by_conversation(context.memory)
    conversations.pop(REMEMBERED, None)
    told: list[Sequence[Message | Note]] = [
        *([message for message in messages if message.role == "user"] for messages in conversations.values()),
        *([note] for note in context.memory.live(Note) if note.place and note.place.own),
    ]
    tasks = []
    for said in sorted(filter(None, told), key=lambda said: said[-1].at, reverse=True):
        for before, message in zip([None, *said], said, strict=False):
            if (state := state_of(context.memory, FACTS_STEP, message.id)) != DONE:
                work = partial(_extract, context, message, int(state or 0), before)
                tasks.append(Task(f"{FACTS_STEP} {message.id} {state or 0}", [message], work))
    return tasks


def _extract(context: SleepContext, source: Message | Note, start: int, before: Message | Note | None) -> None:
    message = source.as_message() if isinstance(source, Note) else source
    own, end = own_sentences(message), start + SENTENCES_AT_ONCE
    said = sort_out(own[start:end], context.runtime.reader)
    known = context.memory.all(Fact)
    facts = preference_facts(said.preferences, message, context.runtime.reader)
    records: list[Record] = []
    recent = {said.id for said in (before, message) if said}
    reading = MessagePass(context, message, [fact for fact in known if fact.sources[0] in recent])
    for sentence in said.statements:
        if proposed := claims.split(sentence, source, context):
            facts += reading.facts_of(sentence, proposed)
        elif not records:
            records.append(context.change("set aside", "The model gave no usable answer for a sentence.", message.id))
    for fact in facts:
        if not is_accounted_for(fact, known):
            known.append(fact)
            records += [fact, context.change("learnt", "You said so.", fact.id)]
    records.append(checkpoint(FACTS_STEP, message.id, [message], DONE if said.framed or end >= len(own) else str(end)))
    context.commit(records, [source, *filter(None, [before])])
