"""Carries the user's correction of a slip ("Thursday, not Tuesday") into the facts that repeated the slip."""

from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.language.slips import JUST_SAID_SECONDS, Slip, may_correct, slip_corrected
from assistant.language.statements import own_sentences
from assistant.language.times.dates import date_of
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.extraction import is_extracted
from assistant.memory.facts import ended
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, Message, Record, new_id

STEP = "correct"


def pending(context: SleepContext) -> list[Task]:
    memory = context.memory
    return [
        Task(f"{STEP} {message.id}", [message], partial(_correct, context, message))
        for message in memory.live(Message)
        if may_correct(message.text) and is_extracted(memory, message) and state_of(memory, STEP, message.id) is None
    ]


def _correct(context: SleepContext, message: Message) -> None:
    text = " ".join(own_sentences(message))
    moment = context.memory.moment
    corrected_at = moment(message)
    open_to_it = (fact for fact in context.memory.live(Fact) if not fact.judged_at or fact.judged_at < message.at)
    earlier = [fact for fact in open_to_it if fact.speaker == message.speaker and moment(fact) < corrected_at]
    just_said = [fact for fact in earlier if (message.at - fact.at).total_seconds() <= JUST_SAID_SECONDS]
    latest = max(map(moment, just_said), default=None)
    last = [fact for fact in just_said if moment(fact) == latest]
    records: list[Record] = [checkpoint(STEP, message.id, [message])]
    basis: list[Record] = [message]
    said = ([fact.text for fact in group] for group in (earlier, just_said, last))
    if corrected := slip_corrected(text, *said):
        slip, mistaken = corrected
        for fact in earlier:
            if fact.text in mistaken:
                mended = _mended(fact, slip, message)
                why = "You corrected it."
                records += [ended(fact, mended), mended, context.change("replaced", why, fact.id, mended.id)]
                records.append(context.change("learnt", why, mended.id))
                basis.append(fact)
    context.commit(records, basis)


def _mended(fact: Fact, slip: Slip, correction: Message) -> Fact:
    return replace(
        fact,
        id=new_id(),
        text=slip.mend(fact.text),
        at=correction.at,
        sources=(fact.sources[0], correction.id, *fact.sources[1:]),
        wording_sources=fact.wording_sources + 1,
        subject=slip.mend(fact.subject),
        about=fact.about and slip.mend(fact.about),
        when=date_of(slip.mend(fact.text), fact.at.date()) or fact.when,
        learnt_at=now(),
        stage="new",
    )
