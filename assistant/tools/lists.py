"""The tools that keep lists. "Notes" is the list whose items are never split up."""

import re
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from assistant.base.text import one_line
from assistant.language.folding import folded
from assistant.language.locale import in_any_language
from assistant.language.terms import terms
from assistant.language.voice import is_pronoun
from assistant.memory.readable import Readable
from assistant.tools.calls import YES, Outcome, Refusal, ToolContext
from assistant.tools.matching import fitting
from storage.records import NOTES, TYPED, Note, of_kind

TODO = "to-do"
MOST_ITEMS_AT_ONCE, LONGEST_NAME, SHOWN_CHARACTERS, MOST_OPTIONS = 200, 60, 300, 6
# "Bread and butter" is two items, and "ring the bank and ask about the loan" is one.
WORDS_IN_AN_ITEM = 3

_BETWEEN_ITEMS = r'(?:,? (?:{}|&) |,(?!\d) ?|; )(?![^"“”]*\S["”](?!\w))'
_BULLET = re.compile(r"^\s*(?:[-*•☐]|\d+[.)])\s+")


def add(context: ToolContext, items: str, name: str) -> Outcome:
    name = _list_meant(context, name)
    if not items:
        raise Refusal(context.say("What should go on {}?", title_of(context, name)), awaits="items")
    open_ = {note.text.casefold(): note for note in open_items(context.memory, name)}
    added, known = [], []
    for text, sources in _items(context, items, whole=name == NOTES):
        if text.casefold() in open_:
            known.append(open_[text.casefold()])
        else:
            open_[text.casefold()] = Note(text=text, at=context.message.at, origin=TYPED, sources=sources, list=name)
            added.append(open_[text.casefold()])
    reports = [context.say("Added to {}: {}", title_of(context, name), _joined(added))] * bool(added)
    reports += [context.say("Already there: {}", _joined(known))] * bool(known)
    return Outcome("\n".join(reports), read=known, changed=added)


def tick(context: ToolContext, items: str, name: str) -> Outcome:
    if folded(items) in in_any_language("all"):
        return clear(context, name)
    name = _list_meant(context, name) if name else ""
    found, missing = [note for note in open_items(context.memory) if note in context.chosen], []
    for text, fit in [] if context.chosen else matches(context, items, name):
        if len(fit) > 1:
            options = fit[:MOST_OPTIONS]
            lines = (f"{at}. {_joined([note])} ({note.list})" for at, note in enumerate(options, 1))
            raise Refusal("\n".join([context.say("Which one do you mean?"), *lines]), options, awaits="which")
        found += [note for note in fit if note not in found]
        missing += [text] * (not fit)
    where = title_of(context, name) if name else context.say("your lists")
    lacking = context.say("I did not find {} on {}.", ", ".join(missing) or items, where)
    if not found:
        raise Refusal(f"{lacking} {context.say('Nothing was changed.')}")
    report = context.say("Ticked off: {}", _joined(found)) + f"\n{lacking}" * bool(missing)
    return Outcome(report, changed=[replace(note, done=True) for note in found])


def matches(context: ToolContext, items: str, name: str) -> list[tuple[str, list[Note]]]:
    """Pairs each of `items` with the open items that it may mean, on the named list or on any."""
    among = open_items(context.memory, known_as(context.memory, name) or name or None)
    lately = [note for note in among if note in context.last.changed or note in context.last.read]
    if is_pronoun(items) and lately:
        return [(items, lately)]
    fits = ((text, fitting(text, among)) for text, _ in _items(context, items, whole=name == NOTES))
    return [(text, fit.records * fit.is_sure) for text, fit in fits]


def read(context: ToolContext, name: str) -> Outcome:
    """Reports the open items of the named list, or of every list if `name` is empty."""
    names = [_list_meant(context, name)] if name else list_names(context.memory)
    lines, items = [], []
    _note_the_naming(context, [] if name else names)
    for each in names:
        items += (own := open_items(context.memory, each))
        title = title_of(context, each)
        lines += [context.say("On {}:", title) if own else context.say("There is nothing on {}.", title)]
        lines += [f"• {note.text}" for note in own]
    report = "\n".join(lines) or context.say("You have no lists.")
    return Outcome(report, "\n".join(note.text for note in items), read=items)


def clear(context: ToolContext, name: str) -> Outcome:
    name = _list_meant(context, name)
    title, items = title_of(context, name), open_items(context.memory, name)
    if not (items := [note for note in items if not context.chosen or note in context.chosen]):
        raise Refusal(context.say("There is nothing on {}.", title))
    if len(items) > 1 and not context.chosen:
        question = context.say("Shall I take all {} items off {}?", len(items), title)
        raise Refusal(f"{question}\n{_joined(items)}", items, awaits=YES)
    report = context.say("Taken off {}: {}", title, _joined(items))
    return Outcome(report, changed=[replace(note, done=True) for note in items])


def rename(context: ToolContext, name: str, new: str) -> Outcome:
    name = _list_meant(context, name)
    title, items = title_of(context, name), _all_items(context.memory, [name])
    if not items:
        raise context.refusal("There is nothing on {}.", title)
    if not _bare(new):
        raise Refusal(context.say("What should {} be called?", title), awaits="name")
    new = known_as(context.memory, new) or _bare(new).lower()
    report = context.say("Renamed {} to “{}”.", title, new)
    return Outcome(report, changed=[replace(note, list=new) for note in items])


def list_names(memory: Readable, left_out: Collection[str] = ()) -> list[str]:
    return list(dict.fromkeys(note.list for note in memory.all(Note) if not note.place and note.id not in left_out))


def known_as(memory: Readable, name: str) -> str | None:
    """Returns the name of the user's list that is called `name` or is spelt much like it, or None."""
    return next((known for known in list_names(memory) if _key(known) in (_key(name), _key(_usual(name)))), None)


def is_of_things(context: ToolContext, name: str) -> bool:
    """Whether the list that is meant holds things. The to-dos and the notes hold phrases."""
    return _list_meant(context, name) not in (NOTES, TODO)


def open_items(memory: Readable, name: str | None = None) -> list[Note]:
    return [note for note in memory.live(Note) if not note.place and name in (None, note.list)]


def title_of(context: ToolContext, name: str) -> str:
    titles = {NOTES: context.say("your notes"), TODO: context.say("your to-do list")}
    return titles.get(name) or context.say("your {} list", name)


def _list_meant(context: ToolContext, name: str) -> str:
    """Returns the list that `name` means. Without a name, that is the list just used, or the user's only list."""
    if bare := one_line(_bare("" if is_pronoun(name) else context.spelt_out(name)[0]), LONGEST_NAME):
        return known_as(context.memory, bare) or _usual(bare) or bare.lower()
    lately = [note.list for note in of_kind([*context.last.read, *context.last.changed], Note) if not note.place]
    in_use = [note.list for note in open_items(context.memory) if note.list != NOTES]
    options = list(dict.fromkeys(lately or in_use)) or [name for name in list_names(context.memory) if name != NOTES]
    _note_the_naming(context, options)
    if len(options) > 1:
        raise Refusal(context.say("Which list: {}?", ", ".join(options)), awaits="list")
    return options[0] if options else TODO


def _all_items(memory: Readable, names: Collection[str]) -> list[Note]:
    return [note for note in memory.all(Note) if note.list in names and not note.place]


def _note_the_naming(context: ToolContext, names: Collection[str]) -> None:
    """Notes an item of each list that the user did not name, so that a private list's name stays private."""
    context.quoted += {note.list: note for note in _all_items(context.memory, names)}.values()


def _items(context: ToolContext, items: str, whole: bool) -> list[tuple[str, tuple[str, ...]]]:
    """Splits `items`, unless `whole` is set. Returns each item's text with the ids of its sources."""
    between = _BETWEEN_ITEMS.format(context.locale.table("words")["and"].replace(", ", "|") + "|and")
    parts = [items] if whole else [part.strip('"“”') for part in re.split(between, items)]
    if "," not in items and any(len(part.split()) > WORDS_IN_AN_ITEM for part in parts):
        parts = [items]
    found = []
    for text, sources in map(context.spelt_out, parts):
        lines = [text] if whole else [_BULLET.sub("", line) for line in text.splitlines()]
        found += [(line.strip(), sources) for line in lines if line.strip()]
    if not 0 < len(found) <= MOST_ITEMS_AT_ONCE:
        raise context.refusal("Name from 1 to {} items at once.", MOST_ITEMS_AT_ONCE)
    return found


def _bare(name: str) -> str:
    """Returns a list's name without the "my" and the "list" that may stand around it."""
    return " ".join(word for word in name.split() if folded(word) not in in_any_language("around_a_name"))


def _usual(name: str) -> str:
    """Returns the name of the notes or of the to-do list, if `name` means one of them in some language."""
    lists = {NOTES: in_any_language("notes"), TODO: in_any_language("todo")}
    return next((usual for usual, names in lists.items() if folded(_bare(name)) in names), "")


def _key(name: str) -> str:
    """A letter that is doubled, or should have been, makes no other list. Nor does the spelling of an "and"."""
    joined = re.sub(r"([^\W\d])\1", r"\1", re.sub(r" (?:and|n|&) |[\s-]", "", _bare(name).casefold()))
    return "".join(terms(joined)) or joined


def _joined(notes: Sequence[Note]) -> str:
    return ", ".join(one_line(note.text, SHOWN_CHARACTERS) for note in notes)
