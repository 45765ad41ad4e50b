"""Reads Telegram Desktop's export in JSON, of one chat or of all."""

import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field

from assistant.base.clock import time_or_none
from assistant.base.errors import InputError
from assistant.importing.conversation import ExportedChat, ExportedMessage
from assistant.importing.files import SourceFile, reading
from assistant.importing.formats.interface import Context, Format, Sample
from assistant.importing.reports import SYSTEM_LINES, WITHOUT_TEXT
from storage.records import digest

LARGEST_FILE = 500_000_000
_FIELD = re.compile(r'"(?:date_unixtime|personal_information|from_id)"\s*:|"chats"\s*:\s*\{\s*"(?:about|list)"')


class _Entity(Struct):
    text: str = ""


class _Message(Struct):
    id: int | None = None
    type: str = "message"
    date: str | None = None  # by the clock of the machine that exported it
    date_unixtime: str | int | None = None
    sender: str | None = field(name="from", default=None)
    forwarded_from: str | msgspec.UnsetType | None = msgspec.UNSET
    text: str | list[str | _Entity] | None = None


class _Chat(Struct):
    id: int | None = None
    name: str | None = None
    messages: list[_Message] = []


class _Chats(Struct):
    chats: list[_Chat] = field(name="list", default_factory=list)


class _Export(_Chat):
    chats: _Chats = field(default_factory=_Chats)
    left_chats: _Chats = field(default_factory=_Chats)


def read(file: SourceFile, context: Context) -> Iterator[ExportedChat]:
    data = file.read(LARGEST_FILE)
    try:
        with reading():
            export = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=_Export)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"its JSON is broken, or not as Telegram writes it ({error})") from error
    for chat in (export, *export.chats.chats, *export.left_chats.chats):
        if chat.messages:
            first = chat.messages[0]
            name = digest(["telegram", str(chat.id or (chat.name, first.date_unixtime or first.date, first.sender))])
            if said := list(_said(chat, name, context)):
                yield ExportedChat(name, chat.name, None, said, is_among_people=True)


def _said(chat: _Chat, name: str, context: Context) -> Iterator[ExportedMessage]:
    for number, message in enumerate(chat.messages):
        text = "".join(part if isinstance(part, str) else part.text for part in message.text or ())
        if message.type != "message" or not text.strip():
            context.tally.skipped[WITHOUT_TEXT if message.type == "message" else SYSTEM_LINES] += 1
            continue
        seconds = str(message.date_unixtime)
        at = time_or_none(float(seconds) if seconds.isdecimal() else message.date)
        words, material = (text, "") if message.forwarded_from is msgspec.UNSET else ("", text)
        speaker = context.speaker(message.sender or "Deleted Account")
        yield ExportedMessage(digest([name, str(message.id or number)]), "user", at, words, material, speaker)


def _recognises(sample: Sample) -> object:
    return sample.text.lstrip().startswith("{") and _FIELD.search(sample.text) and sample.file.suffix != ".jsonl"


FORMAT = Format(read, (".json",), _recognises, owns_its_suffixes=False, gives_notes=False)
