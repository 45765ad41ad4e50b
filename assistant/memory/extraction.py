"""Tracks which messages sleep has taken facts and training examples from, and has a message read again."""

from collections.abc import Collection
from datetime import datetime

from msgspec.structs import replace

from assistant.memory.checkpoints import checkpoint_id, state_of
from assistant.memory.facts import REMEMBERED
from assistant.memory.provenance import Successors
from assistant.memory.store import Memory
from storage.records import Fact, Message, Note

FACTS_STEP, EXAMPLES_STEP = "extract", "examples"
DONE = ""


def is_extracted(memory: Memory, message: Message | Note) -> bool:
    return state_of(memory, FACTS_STEP, message.id) == DONE


def awaits_sleep(memory: Memory, message: Message) -> bool:
    """Whether sleep has yet to read the message."""
    if message.conversation == REMEMBERED:  # its fact was made at once, and may since have been rejected
        return any((fact.stage, fact.status) == ("unread", "current") for fact in memory.facts_of(message))
    return not is_extracted(memory, message)


def reopening(message_id: str) -> str:
    """Returns the id of the checkpoint whose removal makes sleep read the message again."""
    return checkpoint_id(FACTS_STEP, message_id)


def reopening_for_examples(source_id: str) -> str:
    """Returns the id of the checkpoint whose removal makes sleep write examples from that source again."""
    return checkpoint_id(EXAMPLES_STEP, source_id)


def withdrawn(
    memory: Memory, replaced: Collection[str], at: datetime | None = None, but: Collection[str] = ()
) -> tuple[list[Fact], Successors]:
    """Ends the facts that rest on the `replaced` messages or notes, except the facts in `but`, and saves nothing.

    Returns the ended facts, and the checkpoint removals that make sleep read those facts' other sources again.
    """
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
