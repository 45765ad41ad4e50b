"""Reads mail, from a single message or an mbox. Each thread becomes a conversation."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import getaddresses
from functools import partial
from typing import IO, Any

from assistant.base.clock import time_or_none
from assistant.base.errors import InputError
from assistant.importing.conversation import ExportedChat, ExportedMessage
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import as_markdown
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.plain import decoded
from assistant.importing.formats.quoting import new_and_quoted
from assistant.importing.reports import WITHOUT_TEXT
from storage.records import digest

LARGEST_MAIL, LONGEST_BODY = 100_000_000, 200_000
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S+ .*\d\d:\d\d|\r?$)")
_ESCAPED_SEPARATOR = re.compile(rb"^>(>*From )")
_HEADERS = re.compile(r"(?:From .*\r?\n)?(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*){3}", re.ASCII)
_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|rv|enc|i) ?:", re.IGNORECASE)
_REPLY = re.compile(r"\s*(?:re|aw|sv|r|res|antw) ?:", re.IGNORECASE)
_ID = re.compile(r"<[^<>\s]+>")


def read(file: SourceFile, context: Context) -> Iterator[ExportedChat | int]:
    threads: dict[str, str] = {}  # by the id of each message
    with file.opened() as stream:
        for number, data in enumerate(_mails(stream), 1):
            try:
                if data is None:
                    raise InputError(f"it is larger than the limit of {LARGEST_MAIL:,} bytes")
                with damage_reported("mail"):
                    chat = _chat(email.message_from_bytes(data, policy=email.policy.default), threads, context)
            except InputError as error:
                if number == 1 and stream.tell() == file.size:
                    raise
                context.tally.problem("broken mails", f"{file.name}, mail {number}", error)
            else:
                yield from filter(None, [chat, stream.tell()])


def _mails(stream: IO[bytes]) -> Iterator[bytes | None]:
    """Yields None for a mail that is too large. The standard library reads an mbox only from a path, not from a zip."""
    lines: list[bytes] = []
    size, is_a_box = 0, None
    for line in iter(partial(stream.readline, LARGEST_MAIL), b""):
        is_a_box = bool(_SEPARATOR.match(line)) if is_a_box is None else is_a_box
        if is_a_box and _SEPARATOR.match(line):
            yield from [b"".join(lines) if size <= LARGEST_MAIL else None] * bool(size)
            lines, size = [], 0
        elif (size := size + len(line)) <= LARGEST_MAIL:
            lines.append(_ESCAPED_SEPARATOR.sub(rb"\1", line) if is_a_box and line.startswith(b">") else line)
    yield b"".join(lines).removeprefix(b"\xef\xbb\xbf").lstrip() if size <= LARGEST_MAIL else None


def _chat(mail: EmailMessage, threads: dict[str, str], context: Context) -> ExportedChat | None:
    skipped = context.tally.skipped
    if not mail["from"]:
        raise InputError("it names no sender, so it is not a mail as a mail program saves one")
    if {"Spam", "Trash", "Drafts"} & set(str(mail["x-gmail-labels"]).split(",")):
        skipped["mails among spam, trash or drafts"] += 1
        return None
    skipped["attachments of mails"] += sum(part.get_filename() is not None for part in mail.walk())
    subject, body = _valid(str(mail["subject"] or "")), _body_of(mail)
    skipped["ends of very long mails"] += len(body) > LONGEST_BODY
    earlier = _ID.findall(f"{mail['references']} {mail['in-reply-to']}")
    is_a_reply, is_a_forward = bool(earlier or _REPLY.match(subject)), bool(_FORWARD.match(subject))
    words, quoted = new_and_quoted(body[:LONGEST_BODY], is_a_reply or is_a_forward)
    forwarded = quoted * is_a_forward
    if not is_a_reply:
        words = f"{subject}\n\n{words}".strip()
    if not (words or forwarded):
        skipped[WITHOUT_TEXT] += 1
        return None
    name, address = map(_valid, getaddresses([str(mail["from"])])[0])
    own_id = next(iter(_ID.findall(str(mail["message-id"]))), None) or f"{mail['date']} {address} {words}"
    thread = next((threads[each] for each in (*earlier, own_id) if each in threads), None)
    thread = thread or digest(["thread", _valid([*earlier, own_id][0])])
    threads |= dict.fromkeys([*earlier, own_id], thread)
    # Much of others' mail is advertising, so none of it is read for facts.
    if speaker := context.speaker(name or address or "Unknown", address):
        words, forwarded = "", f"{words}\n\n{forwarded}".strip()
    at = getattr(mail["date"], "datetime", None) and time_or_none(mail["date"].datetime.isoformat())
    said = ExportedMessage(digest(["mail", _valid(own_id)]), "user", at, words, forwarded, speaker)
    return ExportedChat(thread, subject, None, [said], is_among_people=True)


def _body_of(part: Any) -> str:
    """Apple Mail cuts the text into several parts, around each picture."""
    if part.is_attachment():
        return ""
    if part.get_content_maintype() == "multipart":
        texts = (text for each in part.iter_parts() if (text := _body_of(each)).strip())
        return next(texts, "") if part.get_content_subtype() == "alternative" else "\n".join(texts)
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = decoded(part.get_payload(decode=True), part.get_content_charset()).replace("\r\n", "\n")
    return as_markdown(text) if part.get_content_subtype() == "html" else text


def _valid(header: str) -> str:
    """A header with raw bytes in it holds them as lone surrogates."""
    return decoded(header.encode(errors="surrogateescape"))


def _recognises(sample: Sample) -> object:
    head = sample.text.replace("\r", "").partition("\n\n")[0].lower()
    return _HEADERS.match(sample.text) and "\nfrom:" in f"\n{head}" and re.search("message-id:|mime-version:", head)


FORMAT = Format(read, (".eml", ".mbox", ".mbx"), _recognises, gives_notes=False, may_lack_a_suffix=True)
