"""Reads an export of ChatGPT, Claude or Open WebUI, chat by chat. A broken chat is reported, and the others go in."""

import re
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from assistant.base.errors import InputError
from assistant.base.text import one_line
from assistant.importing.conversation import ExportedChat
from assistant.importing.files import SourceFile
from assistant.importing.formats import chatgpt, claude, open_webui
from assistant.importing.formats.interface import Context, Format, Sample
from assistant.importing.formats.json_stream import conversations_in
from assistant.importing.reports import Tally

READERS = {chatgpt.MARK: chatgpt.read, claude.MARK: claude.read} | dict.fromkeys(open_webui.MARKS, open_webui.read)
FOREIGN = "it is in neither ChatGPT's format nor Claude's, nor Open WebUI's"
OPENS_JSON = re.compile(r'\s*(?:(?P<array>\[)\s*)?\{\s*"')
# Whichever comes first tells an export from a transcript.
FIELD = re.compile(r'"(?:(?P<chats>mapping|chat_messages|conversations|childrenIds|currentId)|conversation|kind)"\s*:')


def read(file: SourceFile, context: Context) -> Iterator[ExportedChat | int]:
    tally = context.tally
    complete, tally.complete = tally.complete, False
    with file.opened() as stream:
        for chat in chats_in(file, stream, tally):
            yield from (chat, stream.tell())
    tally.complete = complete


def chats_in(file: SourceFile, stream: IO[bytes], tally: Tally) -> Iterator[ExportedChat]:
    """Yields the exported chats that can be imported, and counts the others in `tally`."""
    known = number = 0
    for number, fields in _numbered(stream):
        known += isinstance(fields, InputError) or (isinstance(fields, dict) and not READERS.keys().isdisjoint(fields))
        try:
            chat = _read(fields)
        except (InputError, msgspec.ValidationError) as error:
            cause = one_line(str(error).replace("`$.", "`"), 200)
            tally.problem("broken conversations", f"{file.name}, conversation {number}{_title_of(fields)}", cause)
            continue
        if chat.withheld:
            tally.skipped["conversations marked “do not remember”"] += 1
        elif not any(said.text.strip() or said.material for said in chat.said):
            tally.skipped["conversations without text"] += 1
        else:
            yield chat
    if number and not known:
        raise InputError(FOREIGN)


def _numbered(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    number = 0
    try:
        for number, fields in enumerate(conversations_in(stream), 1):
            yield number, fields
    except InputError as error:
        raise InputError(f"after conversation {number}, {error}" if number else str(error)) from error


def _read(fields: Any) -> ExportedChat:
    if isinstance(fields, InputError):
        raise fields
    for mark, read in READERS.items():
        if isinstance(fields, dict) and mark in fields:
            return read(fields)
    raise InputError(FOREIGN)


def _title_of(fields: Any) -> str:
    title = fields.get("title") or fields.get("name") if isinstance(fields, dict) else None
    return f" (“{one_line(title, 60)}”)" if isinstance(title, str) else ""


def _recognises(sample: Sample) -> bool:
    """A file that the user named gets the benefit of the doubt, so that the reader says what is wrong with it."""
    if (opening := OPENS_JSON.match(sample.text)) and (field := FIELD.search(sample.text)):
        if field["chats"]:
            return True
        if not opening["array"] and (sample.is_named or field[0].startswith('"conversation"')):
            return False
    is_called_so = "conversations" in sample.file.name.rpartition("/")[2].lower()
    return sample.file.suffix == ".json" and (sample.is_named or is_called_so)


JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", ".text")
FORMAT = Format(read, JSON_SUFFIXES, _recognises, owns_its_suffixes=False, gives_notes=False)
