"""Notes how reminders and items stood before a change, and has the tool that puts them back."""

from msgspec.structs import replace

from assistant.memory.readable import Readable
from assistant.tools.calls import Outcome, Refusal, ToolContext
from assistant.tools.descriptions import described
from assistant.tools.lists import title_of
from assistant.tools.servers.steps import has_called_a_server
from storage.records import Before, Message, Note, Record, Reminder

CALL = "undo()"
REPLIES_SEARCHED = 200


def before(changed: Record, memory: Readable) -> Before:
    """Returns the state to which an undo would bring a record that is about to be saved."""
    match memory.get(changed.id):
        case Reminder() as old:
            return Before(old.id, status=old.status, due=old.due, repeat=old.repeat)
        case Note() as old:
            # A list's name is kept only for a renaming, whose report holds it too and is erased with it.
            return Before(old.id, done=old.done, list=old.list if old.list != getattr(changed, "list", None) else None)
    return Before(changed.id, done=True) if isinstance(changed, Note) else Before(changed.id, status="cancelled")


def undo(context: ToolContext) -> Outcome:
    """Takes back the last change that has not been taken back yet."""
    memory = context.memory
    if not (reply := last_change(memory)):
        raise Refusal(context.say("There is nothing to undo."))
    restored = [_restored(record, state) for state in reply.undo if (record := memory.get(state.id))]
    lines = [context.say("Undone."), *(_spelt(context, record) for record in restored)]
    return Outcome("\n".join(lines), read=[reply], changed=restored)


def last_change(memory: Readable) -> Message | None:
    undone: set[str] = set()
    for reply in memory.latest(REPLIES_SEARCHED):
        if has_called_a_server(reply):  # Dormouse cannot take that back, and an older change is not what is meant
            return None
        if CALL in reply.calls:
            undone.update(reply.sources)
        if (
            reply.calls != (CALL,)
            and reply.id not in undone
            and any(_differs(memory.get(state.id), state) for state in reply.undo)
        ):
            return reply
    return None


def _differs(record: Record | None, state: Before) -> bool:
    """Whether there is anything to put back. The reply that said it was undone may have been forgotten."""
    return bool(record and _restored(record, state) != record)


def _restored(record: Record, state: Before) -> Note | Reminder:
    if isinstance(record, Note):
        return replace(record, done=bool(state.done), list=state.list or record.list)
    assert isinstance(record, Reminder)
    record = replace(record, status=state.status)
    return replace(record, due=state.due, repeat=state.repeat) if state.due else record


def _spelt(context: ToolContext, record: Note | Reminder) -> str:
    if isinstance(record, Reminder):
        words = described(record, context.zone, context.locale)
        if record.status in ("cancelled", "done"):
            return context.say("Reminder cancelled: {}.", words)
        return context.say("Reminder set: {}.", words)
    if record.done:
        return context.say("Taken off {}: {}", title_of(context, record.list), record.text)
    return context.say("Back on {}: {}", title_of(context, record.list), record.text)
