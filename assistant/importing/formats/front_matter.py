"""Reads the properties at the top of a note, in YAML, TOML or JSON. Where in doubt, the note is private."""

import json
import re
import textwrap
import tomllib
from dataclasses import dataclass, replace
from datetime import datetime

import yaml

from assistant.base.clock import time_or_none
from assistant.importing.days import day_in
from assistant.importing.formats.stray_marks import SWITCH, has_stray_mark

LONGEST = 20_000
# Web clippers write these.
CLIPPED_KEYS, CLIPPED_TAGS = ("source", "url", "clipped"), {"clippings", "clipping", "clipped"}
DATES, TAGS, ALIASES = ("date", "created"), ("tags", "tag"), ("aliases", "alias")
UNDERSTOOD = {*DATES, *TAGS, *ALIASES, "own", "private", "modified", "updated", "cssclasses"}
TAKEN_AS_PRIVATE = "its front matter cannot be read and mentions `private`, so it is taken as private"
STRAY_MARK = "it sets `private` near its top, outside any front matter that can be read, so it is taken as private"

_OPENING = re.compile(r"(?P<indent>[ \t]*)(?P<fence>-{3,}|\+{3,})[ \t]*(?P<language>yaml|toml|json)?[ \t]*\n")
_BEFORE_AN_ENTRY = re.compile(r"^(?=[^\s-])", re.MULTILINE)
_KEY = re.compile(r"""["']?(\w[\w -]{0,60})["']?:(?:(?=\s)|(?<=private:))""", re.IGNORECASE)
_UNREADABLE = (yaml.YAMLError, RecursionError, ValueError, OverflowError)


@dataclass(frozen=True)
class Properties:
    at: datetime | None = None
    names: tuple[str, ...] = ()  # tags and aliases
    own: bool | None = None
    private: bool = False  # marked private, and so kept from clients
    others: str = ""  # the properties that are not understood, as they were written
    remarks: tuple[str, ...] = ()
    is_drawing: bool = False


def split_off(text: str) -> tuple[Properties, str]:
    """Returns the properties, and the rest of `text`. A head that holds no properties stays part of the text."""
    written, language, rest = _head_of(text)
    head = _as_yaml(written, language) if language else None
    properties = _properties_in(head) if head is not None else None
    rest = rest if properties else text
    private = _says_private(head) if head is not None else None
    remarks: tuple[str, ...] = ()
    if private is None and "private" in written.casefold():
        remarks = (TAKEN_AS_PRIVATE,)
    elif not private and has_stray_mark(rest):
        remarks = (STRAY_MARK,)
    return replace(properties or Properties(), private=bool(private or remarks), remarks=remarks), rest


def _head_of(text: str) -> tuple[str, str | None, str]:
    """Returns the head as written, its language, and the rest. A head that never ends has no language."""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    if opening := _OPENING.match(text, start):
        is_toml = opening["fence"].startswith("+")
        fence = r"\+{3,}" if is_toml else r"-{3,}|\.\.\."
        closing = re.compile(rf"^(?:{opening['indent']})?(?:{fence})[ \t]*(?:\n|\Z)", re.MULTILINE)
        if not (end := closing.search(text, opening.end())):
            return text[opening.end() :], None, text
        language = "toml" if is_toml else opening["language"] or "yaml"
        return textwrap.dedent(text[opening.end() : end.start()]), language, text[end.end() :]
    if re.match(r'\s*\{\s*"', text):
        try:
            length = json.JSONDecoder().raw_decode(text.lstrip())[1]
        except _UNREADABLE:
            return text.partition("\n\n")[0], None, text
        head, rest = text.lstrip()[:length], text.lstrip()[length:]
        return head, "json", rest if rest.strip() else text
    return "", None, text


def _as_yaml(written: str, language: str) -> str | None:
    """Returns the head as YAML with a line for each property, or None if it cannot be put so."""
    if len(written) > LONGEST:
        return None
    try:
        if language != "yaml":
            values = tomllib.loads(written) if language == "toml" else json.loads(written)
            written = json.dumps(values, default=str, ensure_ascii=False)
        if isinstance(root := yaml.compose(written, yaml.BaseLoader), yaml.MappingNode) and root.flow_style:
            root.flow_style = False
            return str(yaml.serialize(root, Dumper=yaml.BaseDumper, allow_unicode=True))
    except _UNREADABLE:
        return written if language == "yaml" else None
    return written


def _says_private(head: str) -> bool | None:
    """Whether any `private` in the head, at any depth, is not switched off. None if the head cannot be read."""
    try:
        root = yaml.compose(head, yaml.BaseLoader)
    except _UNREADABLE:
        return None
    if not isinstance(root, yaml.MappingNode):
        return None
    waiting: list[yaml.Node] = [root]
    seen = set()  # an alias can lead in a circle
    while waiting:
        if isinstance(node := waiting.pop(), yaml.ScalarNode) or id(node) in seen:
            continue
        seen.add(id(node))
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ((None, one) for one in node.value):
            if isinstance(key, yaml.ScalarNode) and _is_a_mark(key.value, value):
                return True
            waiting.append(value)
    return False


def _is_a_mark(key: str, value: yaml.Node) -> bool:
    """Whether a property is `private`, and neither empty nor a no. So a typo exposes nothing."""
    # Without a space, as in `{private:true}`, YAML takes the value for part of the key.
    if not (found := re.fullmatch(r"\W*private(?:\s*[:=]+\s*(.*))?", key.strip(), re.IGNORECASE)):
        return False
    if not isinstance(value, yaml.ScalarNode):
        return True
    word = (found[1] or value.value).strip().lower()
    return SWITCH.get(word, bool(word))


def _properties_in(head: str) -> Properties | None:
    """Returns all the properties but `private`, or None if the head is only text between two rules.

    Each property is parsed alone, since a line such as `title: Re: rent` is not valid YAML.
    """
    entries = [(entry, _KEY.match(entry)) for entry in _BEFORE_AN_ENTRY.split(head)]
    if head.strip() and not any(key for _, key in entries):
        return None
    given = {key[1].strip().lower(): _values(entry[key.end() :]) for entry, key in entries if key}

    def all_of(keys: tuple[str, ...]) -> list[str]:
        return [value for key in keys for value in given.get(key, ())]

    tags = [tag for value in all_of(TAGS) for tag in re.findall(r"[^\s,#]+", value)]
    is_clipped = all_of(CLIPPED_KEYS) or any(CLIPPED_TAGS.intersection(tag.lower().split("/")) for tag in tags)
    is_drawing = "excalidraw-plugin" in given
    others = (entry for entry, key in entries if not key or key[1].strip().lower() not in UNDERSTOOD)
    return Properties(
        at=next(filter(None, map(_time, all_of(DATES))), None),
        names=(*tags, *all_of(ALIASES)),
        own=SWITCH.get("".join(all_of(("own",))).lower(), False if is_clipped else None),
        others="".join(entry for entry in others if not entry.startswith("excalidraw-")),
        is_drawing=is_drawing,
    )


def _values(written: str) -> list[str]:
    try:
        # This loader makes nothing but strings, lists and mappings.
        value = yaml.load(f"key: {written}", yaml.BaseLoader)["key"]
    except _UNREADABLE:
        value = written
    items = value if isinstance(value, list) else [value]
    return [item.strip().encode(errors="replace").decode() for item in items if isinstance(item, str) and item.strip()]


def _time(value: str) -> datetime | None:
    return (time_or_none(value) if ":" in value else None) or day_in(value)
