"""The tools that add to lists, tick items off and read lists. "Notes" is the list whose items are never split up."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.language.terms import terms
from assistant.memory.store import Memory
from assistant.tools.calls import Outcome, Refusal, ToolContext, is_pronoun
from assistant.tools.matching import meant_by
from storage.records import NOTES, TYPED, Note, of_kind

MOST_ITEMS_AT_ONCE, LONGEST_NAME, SHOWN_CHARACTERS = 200, 60, 300
# "Bread and butter" is two items, and "ring the bank and ask about the loan" is one.
WORDS_IN_AN_ITEM = 3

_AROUND_A_NAME = re.compile(r"^(?:(?:my|our|the|a|new) )+| ?\blists?$", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r'(?:,? and |,? & |, |; )(?![^"“”]*\S["”](?!\w))')
_BULLET = re.compile(r"^\s*(?:[-*•☐]|\d+[.)])\s+")


def add(context: ToolContext, items: str, name: str) -> Outcome:
    name = _list_meant(context, name)
    open_ = {note.text.casefold(): note for note in open_items(context.memory, name)}
    added, known = [], []
    for text, sources in _items(context, items, whole=name == NOTES):
        if text.casefold() in open_:
            known.append(open_[text.casefold()])
        else:
            open_[text.casefold()] = Note(text=text, at=context.message.at, origin=TYPED, sources=sources, list=name)
            added.append(open_[text.casefold()])
    reports = [f"Added to {_title(name)}: {_joined(added)}"] * bool(added)
    reports += [f"Already there: {_joined(known)}"] * bool(known)
    return Outcome("\n".join(reports), read=known, changed=added)


def tick(context: ToolContext, items: str, name: str) -> Outcome:
    name = _list_meant(context, name) if _bare(name) else ""
    among = open_items(context.memory, name) if name else open_items(context.memory)
    if re.fullmatch(r"(?i)all|everything", items) and name:
        found, missing = among, [] if among else ["anything"]
    else:
        meant = {text: meant_by(text, among) for text, _ in _items(context, items, whole=name == NOTES)}
        found, missing = list(dict.fromkeys(filter(None, meant.values()))), [text for text in meant if not meant[text]]
    lacking = f"I did not find {', '.join(missing)} on {_title(name) if name else 'your lists'}."
    if not found:
        raise Refusal(f"{lacking} Nothing was changed.")
    report = f"Ticked off: {_joined(found)}" + f"\n{lacking}" * bool(missing)
    return Outcome(report, changed=[replace(note, done=True) for note in found])


def read(context: ToolContext, name: str) -> Outcome:
    """Reports the open items of the named list, or of every list if `name` is empty."""
    names = [_list_meant(context, name)] if _bare(name) else list_names(context.memory)
    lines, items = [], []
    _note_the_naming(context, [] if _bare(name) else names)
    for each in names:
        items += (own := open_items(context.memory, each))
        lines += [f"On {_title(each)}:" if own else f"There is nothing on {_title(each)}."]
        lines += [f"• {note.text}" for note in own]
    return Outcome("\n".join(lines) or "You have no lists.", "\n".join(note.text for note in items), read=items)


def list_names(memory: Memory, left_out: Collection[str] = ()) -> list[str]:
    return list(dict.fromkeys(note.list for note in memory.all(Note) if not note.place and note.id not in left_out))


def known_as(memory: Memory, name: str) -> str | None:
    """Returns the name of the user's list that is called `name` or is spelt much like it, or None."""
    return next((known for known in list_names(memory) if _key(known) == _key(_bare(name))), None)


def _list_meant(context: ToolContext, name: str) -> str:
    """Returns the list that `name` means. Without a name, that is the list just used, or the user's only list."""
    if bare := one_line(_bare(context.spelt_out(name)[0] if not is_pronoun(name) else ""), LONGEST_NAME):
        return known_as(context.memory, bare) or (NOTES if _key(bare) == _key(NOTES) else bare.lower())
    lately = [note.list for note in of_kind([*context.last.read, *context.last.changed], Note) if not note.place]
    options = list(dict.fromkeys(lately)) or [known for known in list_names(context.memory) if known != NOTES]
    _note_the_naming(context, options)
    if len(options) > 1:
        raise Refusal(f"Nothing was changed. Say which list: {', '.join(options)}.")
    return options[0] if options else "to-do"


def _note_the_naming(context: ToolContext, names: Collection[str]) -> None:
    """Notes an item of each list that the user did not name, so that a private list's name stays private."""
    items = (note for note in context.memory.all(Note) if note.list in names and not note.place)
    context.quoted += {note.list: note for note in items}.values()


def _items(context: ToolContext, items: str, whole: bool) -> list[tuple[str, tuple[str, ...]]]:
    """Splits `items`, unless `whole` is set. Returns each item's text with the ids of its sources."""
    parts = [items] if whole else [part.strip('"“”') for part in _BETWEEN_ITEMS.split(items)]
    if "," not in items and any(len(part.split()) > WORDS_IN_AN_ITEM for part in parts):
        parts = [items]
    found = []
    for text, sources in map(context.spelt_out, parts):
        lines = [text] if whole else [_BULLET.sub("", line) for line in text.splitlines()]
        found += [(line.strip(), sources) for line in lines if line.strip()]
    if not 0 < len(found) <= MOST_ITEMS_AT_ONCE:
        raise Refusal(f"Nothing was changed. Name from 1 to {MOST_ITEMS_AT_ONCE} items at once.")
    return found


def open_items(memory: Memory, name: str | None = None) -> list[Note]:
    return [note for note in memory.live(Note) if not note.place and name in (None, note.list)]


def _bare(name: str) -> str:
    return _AROUND_A_NAME.sub("", name.strip())


def _key(name: str) -> str:
    joined = re.sub(r"[\s-]", "", name.casefold())
    return "".join(terms(joined)) or joined


def _title(name: str) -> str:
    return "your notes" if name == NOTES else f"your {name} list"


def _joined(notes: list[Note]) -> str:
    return ", ".join(one_line(note.text, SHOWN_CHARACTERS) for note in notes)
