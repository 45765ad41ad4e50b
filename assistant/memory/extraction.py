"""Tracks which messages sleep has taken facts and training examples from, and has a message read again."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from assistant.language.slips import may_correct
from assistant.memory.checkpoints import checkpoint, checkpoint_id, state_of
from assistant.memory.facts import REMEMBERED
from assistant.memory.provenance import Successors
from assistant.memory.readable import Readable
from storage.records import Checkpoint, Fact, Message, Note

FACTS_STEP, EXAMPLES_STEP = "extract", "examples"
CORRECTING_STEP = "correct"
# The states of a message's checkpoint once it is read. Before facts had a form, that state was empty.
_READ, _READ_WITHOUT_FORMS = "read", ""


class Bookmark(NamedTuple):
    """How far sleep has come with a message that it has not finished."""

    worth: float | None = None  # how useful its facts promise to be; None until it has been looked over
    start: int = 0  # the first sentence that is still to be read
    is_repeat: bool = False  # whether it has its facts already, from before facts had a form


def bookmark_of(memory: Readable, message: Message | Note) -> Bookmark | None:
    """Returns None for a message that sleep has finished with."""
    state = state_of(memory, FACTS_STEP, message.id)
    if state == _READ:
        return None
    if state and state.startswith("["):
        return msgspec.json.decode(state, type=Bookmark)
    return Bookmark(is_repeat=state == _READ_WITHOUT_FORMS)


def marked(message: Message | Note, bookmark: Bookmark | None) -> Checkpoint:
    return checkpoint(FACTS_STEP, message.id, [message], msgspec.json.encode(bookmark).decode() if bookmark else _READ)


def is_extracted(memory: Readable, message: Message | Note) -> bool:
    bookmark = bookmark_of(memory, message)
    return not bookmark or bookmark.is_repeat


def awaits_correcting(memory: Readable, message: Message) -> bool:
    return (
        message.role == "user" and may_correct(message.text) and state_of(memory, CORRECTING_STEP, message.id) is None
    )


def awaits_sleep(memory: Readable, message: Message) -> bool:
    """Whether sleep has yet to read the message."""
    if message.conversation == REMEMBERED:  # its fact was made at once, and may since have been rejected
        return any((fact.stage, fact.status) == ("unread", "current") for fact in memory.facts_of(message))
    return not is_extracted(memory, message) or awaits_correcting(memory, message)


def reopening(message_id: str) -> str:
    """Returns the id of the checkpoint whose removal makes sleep read the message again."""
    return checkpoint_id(FACTS_STEP, message_id)


def reopening_for_examples(source_id: str) -> str:
    """Returns the id of the checkpoint whose removal makes sleep write examples from that source again."""
    return checkpoint_id(EXAMPLES_STEP, source_id)


def withdrawn(
    memory: Readable, replaced: Collection[str], at: datetime | None = None, but: Collection[str] = ()
) -> tuple[list[Fact], Successors]:
    """Ends the facts that rest on the `replaced` messages or notes, except the facts in `but`, and saves nothing.

    Returns the ended facts, and the checkpoint removals that make sleep read those facts' other sources again.
    """
    facts = (fact for fact in memory.live(Fact) if fact.id not in but) if replaced else ()
    lost = [fact for fact in facts if any(source in replaced for source in fact.sources)]
    reread = [reopening(source) for fact in lost for source in fact.sources if source not in replaced]
    past = [replace(_resting_on(fact, replaced), status="past", until=at or fact.at) for fact in lost]
    return past, dict.fromkeys(filter(memory.get, reread))


def _resting_on(fact: Fact, replaced: Collection[str]) -> Fact:
    """Puts the replaced source first. The others that gave the fact its wording stay, so that forgetting reaches it."""
    first = next(source for source in fact.sources if source in replaced)
    borrowed = fact.sources[: fact.wording_sources] if fact.wording_sources > 1 else ()
    sources = tuple(dict.fromkeys((first, *borrowed)))
    quote = fact.quote if first == fact.sources[0] else None
    return replace(fact, sources=sources, wording_sources=len(sources), quote=quote)
