"""Writes memory as a folder of Markdown, for people and for Obsidian.

Unlike JSON Lines, the folder cannot be read back whole.
"""

import os
import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

import yaml
from markdown_it import MarkdownIt
from pathvalidate import sanitize_filename

from assistant.base import paths
from assistant.base.errors import InputError
from assistant.base.text import one_line
from assistant.memory.privacy import withheld
from assistant.tools.descriptions import described
from storage import files
from storage.records import (
    ME,
    Advice,
    Experience,
    Fact,
    Insight,
    Message,
    Note,
    Persona,
    Record,
    Reminder,
    Summary,
    Title,
    of_kind,
)

T = TypeVar("T")
_File = tuple[str, Iterable[str]]  # its path without the suffix, and its blocks
NAME_CHARACTERS, NAME_BYTES = 60, 150
_BREAKS_A_LINK = re.compile(r"[#^\[\]|]|%(?=%)")
# Obsidian would fetch a picture from the web, and take HTML and brackets for its own.
_ACTIVE = re.compile(r"(?<!\\)\\*(?:<(?=[A-Za-z/!?])|(?<=!)\[|\[(?=\[)|%(?=%))")
_MARKDOWN = MarkdownIt("commonmark").disable("inline")


def write_markdown(records: Sequence[Record], target: str) -> int:
    """Writes the records into `target`, which must be a new or empty folder. Returns the number of files."""
    folder = paths.for_a_copy(target)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder, and was left alone. Name a new one.")
    pages = list(_Book(records).pages())
    files.make_folder(folder)
    try:
        for name, blocks in pages:
            files.make_folder((path := Path(folder, f"{name}.md")).parent)
            with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write("\n\n".join(blocks) + "\n")
    except BaseException:  # half an export could be taken for the whole
        for top in {name.partition("/")[0] for name, _ in pages}:
            shutil.rmtree(folder / top, ignore_errors=True)
            (folder / f"{top}.md").unlink(missing_ok=True)
        raise
    return len(pages)


class _Book:
    """The pages of one export, and the links between them."""

    def __init__(self, records: Sequence[Record]) -> None:
        replaced = {message.replaces for message in of_kind(records, Message)} - {None}
        self._records = [
            record
            for record in sorted(records, key=lambda record: record.at)
            if replaced.isdisjoint([record.id, getattr(record, "parent", None)])
            and not getattr(record, "replaced_in", None)
            and getattr(record, "verdict", None) != "rejected"
        ]
        self._names: set[str] = set()
        self._page_of: dict[str, str] = {}  # by the id of a record
        self._withheld = withheld({record.id: record for record in records})
        self._telling_names: set[str] = set()  # of the pages that are named after a withheld record

    def pages(self) -> Iterator[_File]:
        """Yields each page's name and blocks. Pages that others link to come first."""
        titles = {title.conversation: title for title in of_kind(self._records, Title)}
        for name, said in _grouped(of_kind(self._records, Message), lambda message: message.conversation):
            namesake = titles.get(name) or said[0]
            title = namesake.text if name in titles else one_line(namesake.text, NAME_CHARACTERS)
            page = self._new_page(["Conversations", f"{said[0].at:%Y-%m-%d} {title}"], said)
            if namesake.id in self._withheld:
                self._telling_names.add(page)
            head = self._head([namesake, *said], title=_line(title), date=said[0].at.date())
            yield page, [*head, *map(_message, said)]
        notes = of_kind(self._records, Note)
        for _, sections in _grouped(notes, lambda note: note.place.path if note.place else None):
            if place := sections[0].place:
                page = self._new_page(["Notes", *PurePosixPath(place.file).with_suffix("").parts[-8:]], sections)
                yield page, [*self._head(sections, date=sections[0].at.date()), *_sections(sections)]
        for name, items in _grouped((note for note in notes if not note.place), lambda note: note.list):
            boxes = "\n".join(_box(item.done, item.text) for item in items)
            yield self._new_page(["Lists", name]), [*self._head(items), boxes]
        # A fact whose sources were all edited away never held.
        told = (fact for fact in of_kind(self._records, Fact) if not self._page_of.keys().isdisjoint(fact.sources))
        for name, facts in _grouped(told, lambda fact: fact.subject):
            yield self._new_page(["People", "Me" if name == ME else name]), [*self._head(facts), *self._facts(facts)]
        for level, summaries in _grouped(of_kind(self._records, Summary), lambda summary: summary.level):
            yield self._new_page(["Summaries", f"By {level}"]), [*self._head(summaries), *map(self._summary, summaries)]
        for name, kind, line in (
            ("Insights", Insight, self._cited),
            ("Reminders", Reminder, _reminder),
            ("Standing instructions", Persona, lambda persona: _inert(persona.text)),
            ("Learnt", Advice | Experience, _learnt),
        ):
            if held := [record for record in self._records if isinstance(record, kind)]:
                yield self._new_page([name]), [*self._head(held), "\n".join(map(line, held))]

    def _head(self, held: Sequence[Record], **properties: object) -> list[str]:
        """Returns a page's front matter, if any. A page is private if its records or its links give anything away."""
        linked = (self._page_of.get(source) for record in held for source in record.sources)
        if any(record.id in self._withheld for record in held) or not self._telling_names.isdisjoint(linked):
            properties["private"] = True
        return [f"---\n{yaml.safe_dump(properties, allow_unicode=True, sort_keys=False)}---"] if properties else []

    def _new_page(self, parts: Sequence[str], holding: Iterable[Record] = ()) -> str:
        """Returns an unused page name made from `parts`, and notes that links to the records `holding` lead there."""
        *folders, last = map(_file_name, parts)
        # A folder called x.md would stand where the page x belongs.
        wanted = name = "/".join([*(one + "_" * one.casefold().endswith(".md") for one in folders), last])
        number = 1
        while (key := unicodedata.normalize("NFC", name.casefold())) in self._names:
            name = f"{wanted} ({(number := number + 1)})"
        self._names.add(key)
        self._page_of |= {record.id: name for record in holding}
        return name

    def _facts(self, facts: Sequence[Fact]) -> Iterator[str]:
        for status, heading in (("current", "Now"), ("past", "No longer"), ("faded", "Faded")):
            if lines := [self._cited(fact) for fact in facts if fact.status == status]:
                yield "\n".join([f"## {heading}\n", *lines])

    def _summary(self, summary: Summary) -> str:
        heading = f"{summary.at:%Y-%m-%d}" if summary.level == "conversation" else _line(summary.scope)
        return f"## {heading}\n\n{self._cited(summary).removeprefix('- ')}"

    def _cited(self, record: Record) -> str:
        pages = dict.fromkeys(filter(None, map(self._page_of.get, record.sources)))
        return " ".join(["-", _line(record.text), *(f"([[{page}|{page.rpartition('/')[2]}]])" for page in pages)])


def _grouped(records: Iterable[T], key: Callable[[T], str | None]) -> Iterable[tuple[str, list[T]]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record) or ""].append(record)
    return groups.items()


def _file_name(text: str) -> str:
    plain = one_line(_BREAKS_A_LINK.sub(" ", text.replace("/", " ")))
    return sanitize_filename(plain, max_len=NAME_BYTES, fs_encoding="utf-8").strip(". ") or "Untitled"


def _message(message: Message) -> str:
    client = message.origin.is_hearsay and message.origin.client
    who = message.speaker or client or ("You" if message.role == "user" else "Assistant")
    return f"### {_line(who)}, {message.at:%Y-%m-%d %H:%M}\n\n{_inert(message.text)}"


def _sections(sections: Sequence[Note]) -> Iterator[str]:
    above = None
    for section in sections:
        place = section.place
        if place and (heading := place.heading or (place.page and f"Page {place.page}")) and heading != above:
            yield f"## {_line(above := heading)}"
        yield _inert(section.text)
    if links := dict.fromkeys(link for section in sections if section.place for link in section.place.links):
        yield " · ".join(f"[[{_file_name(link)}]]" for link in links)


def _reminder(record: Record) -> str:
    assert isinstance(record, Reminder)
    return _box(record.status in ("done", "cancelled"), described(record))


def _learnt(record: Record) -> str:
    answer = f" → {record.answer}" if isinstance(record, Experience) and record.answer else ""
    return f"- {record.kind.capitalize()}: {_line(record.text + answer)}"


def _box(done: bool, text: str) -> str:
    return f"- [{'x' if done else ' '}] {_line(text)}"


def _line(text: str) -> str:
    return _ACTIVE.sub(_escaped, one_line(text)).replace("```", "\\```").replace("~~~", "\\~~~")


def _inert(text: str) -> str:
    """Escapes what Obsidian would act on, outside blocks of code.

    A block that is left open is closed, or it would swallow the next message.
    """
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    escaped = [_ACTIVE.sub(_escaped, line) for line in lines]
    for fence in _MARKDOWN.parse("\n".join([*escaped, "", "end"])):
        if fence.type == "fence" and fence.map and fence.level == 0:
            start, end = fence.map
            escaped[start + 1 : end] = lines[start + 1 : end]
            escaped += [fence.markup] * (end > len(lines))
    return "\n".join(escaped)


def _escaped(mark: re.Match[str]) -> str:
    """Escapes a mark. The backslashes before the mark are doubled, or one of them would undo the escape."""
    return "\\" * (mark[0].count("\\") + 1) + mark[0]
