"""Knows a client's conversation by its history, which the client sends whole with each message."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from assistant.base.clock import now
from assistant.base.text import one_line
from assistant.chat.tool_turn import may_have_made_changes
from assistant.sharing.completion import Said
from storage.records import Message

# A first message has no history to be known by. Sent again within this time, it is taken to be regenerated.
SAME_SITTING = timedelta(minutes=10)
# To branch off a chat that has rested for longer is to start another, and takes nothing back.
STILL_EDITABLE = timedelta(days=1)


class KnownTurn(NamedTuple):
    message: Message
    replies: list[Message]  # every version, oldest first


class Place(NamedTuple):
    """Where a request belongs."""

    conversation: str
    unknown: int  # how many of the history's first messages were said elsewhere
    redone: KnownTurn | None = None  # the turn that it edits or regenerates


def turns_in(messages: Iterable[Message]) -> list[KnownTurn]:
    """Gives each of the user's messages its replies. A reply to a message that is not there is left out."""
    turns: dict[str | None, KnownTurn] = {}
    for said in messages:
        if said.role == "user":
            turns[said.id] = KnownTurn(said, [])
        elif said.parent in turns:
            turns[said.parent].replies.append(said)
    return list(turns.values())


def place_of(text: str, history: Sequence[Said], known: Sequence[Sequence[KnownTurn]]) -> Place | None:
    """Finds the request among a client's conversations, of which the newest comes first. None means that it is new.

    Only the end of the history has to fit, since a client may drop old turns, or bring some that it had elsewhere.
    """
    starts = [at for at, said in enumerate(history) if said.role == "user"]
    sent = [history[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
    fits = [
        (min(end, len(sent)), turns, end)
        for turns in (known if sent else ())
        for end in range(len(turns), 0, -1)
        if all(map(_is_the_same, reversed(sent), reversed(turns[:end])))
        and (end == len(turns) or _shows_a_version(text, len(sent), turns, end))
    ]
    if not fits:
        return _first_turn_again(text, known[0], len(history)) if known else None
    shared, turns, end = max(fits, key=lambda fit: (fit[0], fit[2] == len(fit[1])))
    return Place(turns[0].message.conversation, starts[-shared], turns[end] if end < len(turns) else None)


def _shows_a_version(text: str, sent: int, turns: Sequence[KnownTurn], end: int) -> bool:
    """Whether a request that branches off after `end` turns is surely of this conversation.

    Two chats may open alike, and taking one for an edit of the other would withdraw what the user said there.
    """
    if turns[end:] == turns[-1:] and text == turns[end].message.text:
        return True
    versions = [reply.text for reply in turns[0].replies]
    is_sure = min(end, sent) > 1 or (end == sent and len(set(versions)) == len(versions))
    return is_sure and now() - turns[-1].message.at < STILL_EDITABLE


def _first_turn_again(text: str, turns: Sequence[KnownTurn], unknown: int) -> Place | None:
    """With no history, a request for a change is made anew, since "undo" may well be meant twice."""
    first = turns[0]
    is_again = len(turns) == 1 and text == first.message.text and now() - first.message.at < SAME_SITTING
    if is_again and (unknown or not any(map(may_have_made_changes, first.replies))):
        return Place(first.message.conversation, unknown, first)
    return None


def _is_the_same(sent: Sequence[Said], known: KnownTurn) -> bool:
    """The client may hold only the start of a reply, or have added to it."""
    if sent[0].text != known.message.text:
        return False
    theirs = one_line(" ".join(said.text for said in sent[1:]))
    return all(ours in theirs or ours.startswith(theirs) for ours in (one_line(one.text) for one in known.replies[-1:]))
