"""Reads the properties at the top of a Markdown note."""

import re
from dataclasses import dataclass
from datetime import datetime

import yaml

from assistant.base.clock import time_or_none
from assistant.importing.document import day_in

LONGEST = 20_000
# Web clippers write these.
CLIPPED_KEYS, CLIPPED_TAGS = ("source", "url", "clipped"), {"clippings", "clipping", "clipped"}
DATES, TAGS, ALIASES = ("date", "created"), ("tags", "tag"), ("aliases", "alias")
UNDERSTOOD = {*DATES, *TAGS, *ALIASES, "own", "private", "modified", "updated", "cssclasses"}

_BLOCK = re.compile(rf"\s{{0,9}}---[ \t]*\n((?:.{{0,{LONGEST}}}?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_BEFORE_AN_ENTRY = re.compile(r"^(?=[^\s-])", re.MULTILINE)
_KEY = re.compile(r"""["']?(\w[\w -]{0,60})["']?:(?:(?=\s)|(?<=private:))""", re.IGNORECASE)
_SWITCH = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)


@dataclass(frozen=True)
class Properties:
    at: datetime | None = None
    names: tuple[str, ...] = ()  # tags and aliases
    own: bool | None = None
    private: bool = False  # marked private, and so kept from clients
    others: str = ""  # the properties that are not understood, as they were written


def split_off(text: str) -> tuple[Properties, str]:
    """Returns the properties, and the rest of `text`.

    Each property is parsed alone, since a line such as `title: Re: rent` is not valid YAML.
    """
    block = _BLOCK.match(text)
    entries = [(entry, _KEY.match(entry)) for entry in _BEFORE_AN_ENTRY.split(block[1])] if block else []
    if not block or (block[1].strip() and not any(key for _, key in entries)):
        return Properties(), text
    given = {key[1].strip().lower(): _values(entry[key.end() :]) for entry, key in entries if key}

    def all_of(keys: tuple[str, ...]) -> list[str]:
        return [value for key in keys for value in given.get(key, ())]

    tags = [tag for value in all_of(TAGS) for tag in re.findall(r"[^\s,#]+", value)]
    is_clipped = all_of(CLIPPED_KEYS) or any(CLIPPED_TAGS.intersection(tag.lower().split("/")) for tag in tags)
    own, private = ("".join(all_of((key,))).lower() for key in ("own", "private"))
    return (
        Properties(
            at=next(filter(None, map(_time, all_of(DATES))), None),
            names=(*tags, *all_of(ALIASES)),
            own=_SWITCH.get(own, False if is_clipped else None),
            private=_SWITCH.get(private, bool(private)),  # a typo must not expose the note to clients
            others="".join(entry for entry, key in entries if not key or key[1].strip().lower() not in UNDERSTOOD),
        ),
        text[block.end() :],
    )


def _values(written: str) -> list[str]:
    try:
        # This loader makes nothing but strings, lists and mappings.
        value = yaml.load(f"key: {written}", yaml.BaseLoader)["key"]
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        value = written
    items = value if isinstance(value, list) else [value]
    return [item.strip().encode(errors="replace").decode() for item in items if isinstance(item, str) and item.strip()]


def _time(value: str) -> datetime | None:
    return (time_or_none(value) if ":" in value else None) or day_in(value)
