"""Carries the user's correction of a slip ("Thursday, not Tuesday") into the facts that repeated the slip."""

from datetime import datetime
from functools import partial

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.language.slips import Slip
from assistant.language.times.dates import date_of
from assistant.memory.checkpoints import checkpoint
from assistant.memory.extraction import CORRECTING_STEP, awaits_correcting, is_extracted
from assistant.memory.facts import ended
from assistant.memory.revision import slips_put_right
from assistant.sleep.sift import unread
from assistant.sleep.task import SleepContext, Task
from storage.records import Change, Fact, Message, Record, new_id


def pending(context: SleepContext) -> list[Task]:
    """Returns a task for each correction, once all that came before it in the same way has been read, or cannot be."""
    memory = context.memory
    if not (corrections := [message for message in memory.live(Message) if awaits_correcting(memory, message)]):
        return []
    oldest_unread: dict[bool, datetime] = {}
    given_up = {line.sources[0] for line in memory.all(Change) if line.task and not line.undone}
    waiting = [each for each in unread(memory) if not each.bookmark.is_repeat and each.source.id not in given_up]
    readable = {source.id for source in context.showable(each.source for each in waiting)}
    for telling in waiting:
        if telling.source.id in readable:
            is_imported, at = telling.source.origin.via == "imported", telling.source.at
            oldest_unread[is_imported] = min(oldest_unread.get(is_imported, at), at)
    return [
        Task(f"{CORRECTING_STEP} {message.id}", [message], partial(_correct, context, message))
        for message in corrections
        if is_extracted(memory, message)
        and ((oldest := oldest_unread.get(message.origin.via == "imported")) is None or oldest > message.at)
    ]


def _correct(context: SleepContext, message: Message) -> None:
    moment = context.memory.moment
    open_to_it = (fact for fact in context.memory.live(Fact) if not fact.judged_at or fact.judged_at < message.at)
    earlier = [fact for fact in open_to_it if fact.speaker == message.speaker and moment(fact) < moment(message)]
    latest = max(map(moment, earlier), default=None)
    records: list[Record] = [checkpoint(CORRECTING_STEP, message.id, [message])]
    basis: list[Record] = [message]
    for fact, slip in slips_put_right(message, earlier, [fact for fact in earlier if moment(fact) == latest]):
        mended, why = _mended(fact, slip, message), "You corrected it."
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
        slot=fact.slot and slip.mend(fact.slot),
        when=date_of(slip.mend(fact.text), fact.at.date()) or fact.when,
        learnt_at=now(),
        stage="new",
    )
