"""The user's own acts on facts, such as stating, editing and pinning. Sleep honours them, and a rebuild keeps them."""

from collections.abc import Collection
from typing import Any, Literal

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.base.text import checked
from assistant.language.attributes import OTHER
from assistant.language.reader import Classification
from assistant.language.subjects import Subject, subject_of
from assistant.language.times.dates import date_of
from assistant.memory.facts import REMEMBERED, ended, new_fact
from assistant.memory.privacy import withheld_in
from assistant.memory.store import Memory
from storage.records import (
    ME,
    TYPED,
    Change,
    Checkpoint,
    Example,
    Fact,
    Insight,
    Lesson,
    Message,
    Origin,
    Record,
    Skill,
    Summary,
    Template,
)

Act = Literal["pin", "unpin", "confirm", "reject", "end", "add to profile", "remove from profile"]


def statement(text: str, origin: Origin = TYPED) -> tuple[Message, Fact]:
    """Makes a message and a fact in the user's own words.

    The fact's attribute is left for sleep to work out, so that storing the fact needs no model.
    """
    text = checked(text).strip()
    message = Message(text=text, at=now(), origin=origin, conversation=REMEMBERED, role="user")
    subject = subject_of(text[0].upper() + text[1:]) or Subject(ME)
    fact = new_fact(text, message, subject, Classification(OTHER, "holds", junk=0), date_of(text, message.at.date()))
    return message, replace(fact, origin=origin, stage="unread")


def restated(fact: Fact) -> tuple[Message, Fact]:
    """Turns a fact that must outlive its messages into the user's own statement: a new message and the revised fact."""
    message = Message(
        text=fact.text, at=fact.at, origin=TYPED, conversation=REMEMBERED, role="user", speaker=fact.speaker
    )
    return message, replace(fact, origin=TYPED, sources=(message.id,), wording_sources=1, quote=None)


def remember(memory: Memory, text: str, private: bool = False) -> Fact:
    """Stores `text` as a message and a pinned fact. With `private`, the fact is marked private."""
    message, fact = statement(text)
    pinned = replace(fact, pinned=True, private=private)
    memory.save([message, pinned])
    return pinned


def edit(memory: Memory, fact_id: str, text: str) -> Fact:
    """Replaces a fact with the user's own wording, and returns the new fact. The old fact stays, as rejected."""
    message, fact = statement(text)
    with memory.transaction() as transaction:
        old = memory.get(fact_id)
        if not isinstance(old, Fact):
            raise InputError("Only a fact can be edited.")
        new = replace(
            confirmed(fact), pinned=old.pinned, in_profile=old.in_profile, private=old.id in withheld_in(memory)
        )
        transaction.save([message, new, ended(rejected(old), new)])
    return new


def act(memory: Memory, record_id: str, what: Act) -> None:
    """Records the user's ruling on a fact or an insight."""
    with memory.transaction() as transaction:
        record = memory.get(record_id)
        if isinstance(record, Insight) and what in ("confirm", "reject"):
            transaction.save([replace(record, verdict="rejected" if what == "reject" else "confirmed")])
        elif isinstance(record, Fact):
            transaction.save([_after(what, record), *reinstated(memory, [record.id] if what == "reject" else [])])
        else:
            raise InputError("That can only be done to a fact.")


def confirmed(fact: Fact) -> Fact:
    """Returns the fact as confirmed and current again. Only something said from now on can end the fact."""
    return replace(fact, status="current", until=None, replaced_by=None, verdict="confirmed", judged_at=now())


def rejected(fact: Fact) -> Fact:
    return replace(fact, status="past", until=fact.until or now(), verdict="rejected", judged_at=now())


def reinstated(memory: Memory, wrong: Collection[str]) -> list[Fact]:
    """Returns the facts that the `wrong` facts had ended, made current again.

    They stay current unless sleep finds that something else ended them too.
    """
    return [
        replace(fact, status="current", until=None, replaced_by=None, stage="merged")
        for fact in memory.all(Fact)
        if fact.replaced_by in wrong and fact.verdict != "rejected"
    ]


def is_users(record: Record) -> bool:
    """Whether the user or a client of theirs made the record, or the user has ruled on it."""
    match record:
        case Fact():
            ruled_on = record.pinned or record.private or record.verdict is not None or record.in_profile is not None
            return ruled_on or record.origin.via in ("typed", "client")
        case Insight():
            return record.verdict is not None
        case Template() | Lesson() | Skill():
            return record.origin == TYPED or record.switched_off
        case Example():
            return record.form == "opened"
        case Checkpoint():
            return record.origin.via == "imported"  # a receipt, which sleep cannot make again
    return not isinstance(record, Summary | Change)


def _after(what: Act, fact: Fact) -> Fact:
    if what in ("confirm", "reject"):
        return confirmed(fact) if what == "confirm" else rejected(fact)
    back_in_use = {"status": "current"} if fact.status == "faded" else {}
    changes: dict[str, dict[str, Any]] = {
        "pin": {"pinned": True} | back_in_use,
        "unpin": {"pinned": False},
        "end": {"status": "past", "until": now(), "verdict": "confirmed", "judged_at": now()},
        "add to profile": {"in_profile": True} | back_in_use,
        "remove from profile": {"in_profile": False},
    }
    return replace(fact, **changes[what])
