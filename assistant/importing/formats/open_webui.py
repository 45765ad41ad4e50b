"""Reads a conversation in Open WebUI's export: a tree of messages, with the leaf that the user last saw."""

import re
from typing import Any

import msgspec
from msgspec import Struct

from assistant.base.clock import time_or_none
from assistant.importing.conversation import ExportedChat, ExportedMessage, branch_to, newest_leaf
from storage.records import Role

# The app's export wraps each chat, and a single chat stands bare.
MARKS = ("chat", "history")
ROLES: dict[str | None, Role] = {"user": "user", "assistant": "assistant"}
_REASONING_OR_CALL = re.compile(r'<details type=".*?(?:</details>|\Z)|\A\s*<think>.*?</think>', re.DOTALL)


class _Message(Struct, rename="camel"):
    parent_id: str | None = None
    role: str | None = None
    content: Any = None
    timestamp: Any = None


class _History(Struct, rename="camel"):
    messages: dict[str, _Message] = {}
    current_id: str | None = None


class _Chat(Struct):
    history: _History | None = None
    messages: list[_Message] = []
    id: str | None = None
    title: str | None = None
    timestamp: Any = None


def read(fields: dict[str, Any]) -> ExportedChat:
    chat = msgspec.convert(fields.get("chat", fields), _Chat)
    history = chat.history or _History()
    tree = history.messages or {str(number): each for number, each in enumerate(chat.messages)}
    branch = list(tree)
    if history.messages:
        parents = {name: each.parent_id for name, each in tree.items()}
        times = {name: time_or_none(each.timestamp) for name, each in tree.items()}
        leaf = history.current_id if history.current_id and history.current_id in tree else newest_leaf(parents, times)
        branch = branch_to(leaf, parents)
    said = [
        ExportedMessage(name, ROLES[each.role], time_or_none(each.timestamp), _text_of(each))
        for name in branch
        if (each := tree[name]).role in ROLES
    ]
    # The first message's id is the same whether the chat was exported alone or with the others.
    name = next(iter(history.messages), None) or chat.id or None
    return ExportedChat(name, chat.title, time_or_none(chat.timestamp), said, abandoned=frozenset(tree) - set(branch))


def _text_of(message: _Message) -> str:
    parts = message.content if isinstance(message.content, list) else [message.content]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "\n".join(each for each in texts if isinstance(each, str))
    return _REASONING_OR_CALL.sub("", text).strip() if message.role == "assistant" else text
