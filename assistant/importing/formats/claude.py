"""Reads a conversation in Claude's export: a list of messages, which in newer exports name their parents."""

from typing import Any

import msgspec
from msgspec import Struct

from assistant.base.clock import time_or_none
from assistant.importing.conversation import ExportedChat, ExportedMessage, branch_to, newest_leaf
from storage.records import Role

MARK = "chat_messages"
ROLES: dict[str | None, Role] = {"human": "user", "assistant": "assistant"}


class _Block(Struct):
    type: str | None = None
    text: Any = None


class _Attachment(Struct):
    file_name: str | None = None
    extracted_content: str | None = None


class _Message(Struct):
    uuid: str | None = None
    parent_message_uuid: str | None = None
    sender: str | None = None
    text: str | None = None
    content: list[_Block] | str | None = None
    attachments: list[_Attachment] | None = None
    created_at: Any = None


class _Conversation(Struct):
    chat_messages: list[_Message]
    uuid: str | None = None
    name: str | None = None
    created_at: Any = None
    current_leaf_message_uuid: str | None = None


def read(fields: dict[str, Any]) -> ExportedChat:
    given = msgspec.convert(fields, _Conversation)
    said = [
        ExportedMessage(one.uuid, ROLES[one.sender], time_or_none(one.created_at), _text_of(one), _attached_to(one))
        for one in _kept(given)
        if one.sender in ROLES
    ]
    abandoned = frozenset(one.uuid for one in given.chat_messages if one.uuid).difference(one.ref for one in said)
    return ExportedChat(given.uuid, given.name, time_or_none(given.created_at), said, abandoned=abandoned)


def _kept(given: _Conversation) -> list[_Message]:
    """Returns the messages of the branch that the user kept or, if the export does not say, wrote to last."""
    messages = {one.uuid or str(number): one for number, one in enumerate(given.chat_messages)}
    if not any(one.parent_message_uuid in messages for one in messages.values()):
        return given.chat_messages
    # In a conversation that is older than `parent_message_uuid`, the first messages lack the field.
    parents = {
        name: one.parent_message_uuid or before
        for before, (name, one) in zip([None, *messages], messages.items(), strict=False)
    }
    leaf = given.current_leaf_message_uuid
    if leaf is None or leaf not in messages:
        leaf = newest_leaf(parents, {name: time_or_none(one.created_at) for name, one in messages.items()})
    return [messages[name] for name in branch_to(leaf, parents)]


def _text_of(message: _Message) -> str:
    """Returns a message's words. A reply's blocks are preferred, since its `text` may hold its reasoning too."""
    if not isinstance(message.content, list):
        return message.text or message.content or ""
    blocks = (block.text for block in message.content if block.type in ("text", "voice_note"))
    joined = "\n\n".join(text for text in blocks if isinstance(text, str) and text)
    if message.sender == "human":
        return max(message.text or "", joined, key=len)
    return joined if message.content else message.text or ""


def _attached_to(message: _Message) -> str:
    return "\n\n".join(
        "\n".join(filter(None, [one.file_name, one.extracted_content]))
        for one in message.attachments or ()
        if one.extracted_content
    )
