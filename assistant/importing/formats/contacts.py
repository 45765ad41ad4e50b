"""Reads vCards. Each becomes a note about its person, and a birthday becomes a yearly event."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from assistant.base.clock import YEARS
from assistant.base.errors import InputError
from assistant.base.text import one_line
from assistant.importing.document import Document, Section
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.plain import unfolded_text_of
from storage.records import Original, Schedule, digest

LARGEST_FILE, LONGEST_VALUE = 200_000_000, 5000
DETAILS = {
    "nickname": "nickname",
    "tel": "phone number",
    "email": "email address",
    "adr": "address",
    "org": "employer",
    "title": "job title",
    "url": "website",
    "anniversary": "anniversary",
    "x-ms-anniversary": "anniversary",
    "x-abdate": "date",
    "x-abrelatednames": "relation",
}
KINDS = {"CELL": "mobile", "HOME": "home", "WORK": "work", "FAX": "fax", "PAGER": "pager"}
NO_YEAR = 1904  # a leap year, so that it has every birthday
_CARD = re.compile(r"^BEGIN:VCARD.*?(?=^BEGIN:VCARD|\Z)", re.MULTILINE | re.DOTALL | re.IGNORECASE)
# Phones write pictures in ways that the library refuses, and they are most of a file.
_PICTURE = re.compile(r"^(?:\w+\.)?(?:PHOTO|LOGO|SOUND|KEY)[;:].*\n(?:[^:\n]*\n)*", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"^\S(?:=\n|\n[ \t]|.)*", re.MULTILINE)
_DAY = re.compile(r"(\d{4}|-)-?(\d\d)-?(\d\d)")


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    text, remarks = unfolded_text_of(file, LARGEST_FILE)
    if not (cards := _CARD.findall(text)):
        raise InputError("it holds no contact: no line says BEGIN:VCARD")
    sections: list[Section] = []
    for number, card in enumerate(cards, 1):
        try:
            with damage_reported("contact"):
                sections += _sections(_parsed(_PICTURE.sub("", card), context))
        except InputError as error:
            context.tally.problem("broken contacts", f"{file.name}, contact {number}", error)
    yield Document(sections, own=False, remarks=remarks)


def _parsed(card: str, context: Context) -> Any:
    """A line that the library refuses costs that line alone. Its own option for that would log the line."""
    from vobject import readOne

    def is_readable(text: str) -> bool:
        with suppress(InputError), damage_reported("contact"):
            return readOne(text, allowQP=True) is not None
        return False

    if not is_readable(card):
        lines = _LINE.findall(card)[1:]
        kept = [line for line in lines if is_readable(f"BEGIN:VCARD\n{line}\nEND:VCARD\n") and line[:4] != "END:"]
        if not any(line.upper().startswith(("FN", "N:", "N;")) for line in kept):
            raise InputError("it has no name that can be read")
        context.tally.skipped["unreadable lines of contacts"] += len(lines) - len(kept) - 1
        card = "\n".join(["BEGIN:VCARD", *kept, "END:VCARD", ""])
    return readOne(card, allowQP=True)


def _sections(card: Any) -> list[Section]:
    name = _name_of(card)
    lines = [
        f"{name}'s {_kind_of(line, card)}{words} is {value}."
        for field, words in DETAILS.items()
        for line in card.contents.get(field, ())
        if (value := _text(line.value))
    ]
    lines += [f"{name}: {value}" for line in card.contents.get("note", ()) if (value := _text(line.value))]
    text = "\n\n".join(dict.fromkeys(lines)) or f"{name} is among the contacts."
    # Without an id, two cards with one name may well be two people, unless they share an address or a number.
    reached_at = _text(card.getChildValue("email", "")) or _text(card.getChildValue("tel", ""))
    uid = _text(card.getChildValue("uid", ""))
    revised = int(re.sub(r"\D", "", _text(card.getChildValue("rev", "")))[:14].ljust(14, "0"))
    sections = [
        Section(
            text,
            name,
            original=Original(
                "contact", digest([uid or (f"{name} {reached_at}" if reached_at else text)]), (0, revised)
            ),
        )
    ]
    if born := _birthday(_text(card.getChildValue("bday", ""))):
        day = f"{born.day} {born:%B}" + f" {born.year}" * (born.year != NO_YEAR)
        # The last day of February stands in for the 29th.
        rule = "FREQ=YEARLY" + ";BYMONTH=2;BYMONTHDAY=-1" * ((born.month, born.day) == (2, 29))
        schedule = Schedule(born, is_all_day=True, rule=rule)
        original = Original("event", digest(["birthday", uid or f"{name} {day}"]), (0, revised), schedule)
        sections.append(Section(f"{name}'s birthday is on {day}.", f"{name}'s birthday", original=original))
    elif given := _text(card.getChildValue("bday", "")):
        sections.append(Section(f"{name}'s birthday is {given}.", f"{name}'s birthday"))
    return sections


def _name_of(card: Any) -> str:
    """People are spoken of without their titles and middle names."""
    parts, shown = card.getChildValue("n"), _text(card.getChildValue("fn", ""))
    short = _text([parts.given, parts.family], " ") if parts else ""
    has_more = parts and (parts.prefix or parts.suffix or parts.additional)
    others = (_text(card.getChildValue(field, "")) for field in ("org", "email", "tel"))
    return one_line(next(filter(None, [short * bool(has_more), shown, short, *others]), "Someone"), 200)


def _kind_of(line: Any, card: Any) -> str:
    """Returns "work " or the like. Apple puts a label of the user's own on another line of the same group."""
    labels = [each.value for each in card.contents.get("x-ablabel", ()) if line.group and each.group == line.group]
    given = {kind.upper() for some in (*line.params.get("TYPE", ()), *line.singletonparams) for kind in some.split(",")}
    kinds = [label.strip("_$!<>").lower() for label in labels] or [KINDS[kind] for kind in KINDS if kind in given]
    return "".join(f"{kind} " for kind in kinds)


def _birthday(given: str) -> datetime | None:
    if found := _DAY.match(given):
        year = int(found[1]) if found[1].isdecimal() and int(found[1]) in YEARS else NO_YEAR
        with suppress(ValueError):
            return datetime(year, int(found[2]), int(found[3]))  # noqa: DTZ001
    return None


def _text(value: Any, joiner: str = ", ") -> str:
    if isinstance(value, list):
        return joiner.join(filter(None, (_text(each, joiner) for each in value)))
    lines = (line.strip(" ,") for line in str(value).replace("\\:", ":").removeprefix("tel:").splitlines())
    return one_line(", ".join(filter(None, lines)), LONGEST_VALUE)


def _recognises(sample: Sample) -> bool:
    return sample.text.lstrip().upper().startswith("BEGIN:VCARD")


FORMAT = Format(read, (".vcf", ".vcard"), _recognises)
