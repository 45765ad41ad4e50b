"""An exported chat in the form that all readers return, and the records that it becomes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.base.errors import InputError
from assistant.base.text import LONGEST_TEXT, one_line
from storage.records import Message, Origin, Role, Title, digest

LONGEST_TITLE = 500


@dataclass(frozen=True)
class ExportedMessage:
    ref: str | None
    role: Role
    at: datetime | None
    text: str
    material: str = ""  # the text of its attachments
    speaker: str | None = None  # None for the user


@dataclass(frozen=True)
class ExportedChat:
    id: str | None
    title: str | None
    began: datetime | None
    said: Sequence[ExportedMessage]
    withheld: bool = False  # the user had asked that the chat not be remembered
    abandoned: frozenset[str] = frozenset()  # the `ref` of each message on another branch
    is_among_people: bool = False  # then each message's `ref` is known to be unique
    has_sure_dates: bool = False  # whether they override those that an earlier import had to assume


def branch_to(leaf: str, parents: Mapping[str, str | None]) -> list[str]:
    """Returns the nodes from the root down to `leaf`."""
    branch: dict[str, None] = {}
    node: str | None = leaf
    while node is not None and node in parents:
        if node in branch:
            raise InputError("its messages form a loop")
        branch[node], node = None, parents[node]
    return list(reversed(branch))


def newest_leaf(parents: Mapping[str, str | None], times: Mapping[str, datetime | None]) -> str:
    """Returns the leaf with the latest time. Of two with the same time, or none, the later in the file wins."""
    inner = set(parents.values())
    if not (leaves := [node for node in parents if node not in inner]):
        raise InputError("its messages form a loop")
    return max(reversed(leaves), key=lambda node: time.timestamp() if (time := times[node]) else 0)


def records_of(chat: ExportedChat, origin: Origin, undated: datetime) -> tuple[list[Message], Title | None]:
    """Returns the messages and the title of an exported chat.

    The same chat always gives the same ids, by which a second import recognises it.
    """
    conversation = chat.id or digest([str(chat.began), *(said.text for said in chat.said[:1])])
    at = chat.began or next((said.at for said in chat.said if said.at), undated)
    messages: list[Message] = []
    asked = None
    for number, said in enumerate(chat.said):
        # The two sides' clocks differ, and a reply must not sort before its question.
        at = max(said.at or at, at) if said.role == "assistant" and messages else said.at or at
        for part, (text, own) in enumerate(_parts(said)):
            whose = [said.speaker or ""] * chat.is_among_people
            message = Message(
                id=digest([conversation, said.ref or str(number), str(part), text, *whose]),
                text=text,
                at=at,
                origin=origin,
                conversation=conversation,
                role=said.role,
                speaker=said.speaker,
                ref=said.ref,
                pasted=((own, len(text)),) if own < len(text) else (),
                parent=asked if said.role == "assistant" else None,
            )
            messages.append(message)
            asked = message.id if said.role == "user" else asked
    if not (messages and (name := one_line(chat.title or "", LONGEST_TITLE))):
        return messages, None
    id_ = digest(["title", conversation])
    return messages, Title(id=id_, text=name, at=messages[0].at, origin=origin, conversation=conversation)


def _parts(said: ExportedMessage) -> Iterator[tuple[str, int]]:
    """Splits a message into texts within the length limit, each with how many of its characters are not material."""
    whole = "\n\n".join(filter(None, [said.text, said.material]))
    own = len(whole) - len(said.material)
    for start in range(0, len(whole), LONGEST_TEXT):
        if (text := whole[start : start + LONGEST_TEXT]).strip():
            yield text, max(own - start, 0)
