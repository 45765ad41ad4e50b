"""Reads a conversation in ChatGPT's export: a tree of messages, of which the user kept one branch."""

import re
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from assistant.base.clock import time_or_none
from assistant.base.errors import InputError
from assistant.importing.conversation import ExportedChat, ExportedMessage, branch_to, newest_leaf

MARK = "mapping"
# The model's reasoning, and what it was told about the user, which are not part of the exchange.
UNSEEN = {"thoughts", "reasoning_recap", "model_editable_context", "user_editable_context", "system_error"}

# A name that the page made a link of. Every other such span is a citation or a widget.
_ENTITY = re.compile('\ue200(?:entity|product_entity)\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(" ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|\u200b?【[^【】†]*†[^【】]*】\u200b?")


class _Author(Struct):
    role: str | None = None


class _Content(Struct):
    content_type: str | None = None
    parts: list[Any] | str | None = None
    text: str | None = None


class _Metadata(Struct):
    is_visually_hidden_from_conversation: bool | None = None


class _Message(Struct):
    author: _Author | None = None
    content: _Content | None = None
    create_time: Any = None
    recipient: str | None = None
    metadata: _Metadata | None = None


class _Node(Struct):
    parent: str | None = None
    message: Any = None  # checked only on the kept branch


class _Conversation(Struct):
    mapping: dict[str, _Node]
    current_node: str | None = None
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Any = None
    is_do_not_remember: bool | None = None


def read(fields: dict[str, Any]) -> ExportedChat:
    given = msgspec.convert(fields, _Conversation)
    parents = {name: node.parent for name, node in given.mapping.items()}
    if given.current_node and parents and given.current_node not in parents:
        raise InputError("its last message is missing, so the branch that you kept is unknown")
    branch = branch_to(given.current_node or newest_leaf(parents, _times(given)), parents) if parents else []
    said = [one for name in branch if (one := _said(name, given.mapping[name].message))]
    began = time_or_none(given.create_time)
    withheld, abandoned = bool(given.is_do_not_remember), frozenset(parents).difference(branch)
    return ExportedChat(given.conversation_id or given.id, given.title, began, said, withheld, abandoned)


def _times(given: _Conversation) -> dict[str, datetime | None]:
    return {
        name: time_or_none(node.message.get("create_time")) if isinstance(node.message, dict) else None
        for name, node in given.mapping.items()
    }


def _said(name: str, fields: Any) -> ExportedMessage | None:
    """Returns a node's message, or None if it is not a visible message of the user or the assistant."""
    message = msgspec.convert(fields or {}, _Message)
    role, content = message.author and message.author.role, message.content
    hidden = message.metadata and message.metadata.is_visually_hidden_from_conversation
    if hidden or not content or content.content_type in UNSEEN:
        return None
    parts = content.parts if isinstance(content.parts, list) else [content.parts or content.text]
    # An object is a picture or a sound, and may carry a transcription.
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text, at = "\n".join(text for text in texts if isinstance(text, str) and text), time_or_none(message.create_time)
    if role == "user":
        return ExportedMessage(name, "user", at, text)
    if role == "assistant" and message.recipient in (None, "all"):
        return ExportedMessage(name, "assistant", at, _CITATION.sub("", _ENTITY.sub(r"\1", text)))
    return None
