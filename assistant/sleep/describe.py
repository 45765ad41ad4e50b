"""Describes the imported pictures that have little text. A picture is not in the vault, so its file is read again."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from assistant.importing.formats.picture import GUESS, LARGEST_FILE, digest_of
from assistant.importing.versions import on_disk
from assistant.sleep.task import SleepContext, Task
from models.catalogue import PICTURES
from storage.records import Note


def pending(context: SleepContext) -> list[Task]:
    waiting = list(_waiting(context))
    if not waiting or context.senses.lack_of(PICTURES.name):
        return []
    return [Task(f"describe {note.id}", [note], partial(_describe, context, note, path)) for note, path in waiting]


def _waiting(context: SleepContext) -> Iterator[tuple[Note, Path]]:
    for note in context.memory.live(Note):
        if note.place and note.original and note.original.kind == "undescribed picture":
            yield from ((note, path) for path in [on_disk(note.place.path)] if path.is_file())


def _describe(context: SleepContext, note: Note, path: Path) -> None:
    from models import pictures

    assert note.original
    with path.open("rb") as file:
        data, text = file.read(LARGEST_FILE), note.text
    if digest_of(data) == note.original.uid:  # or another picture has taken its place
        with pictures.opened(data) as picture:
            text += "\n\n" + GUESS.format(context.senses.describer.described(next(pictures.pages_of(picture))))
    context.commit([replace(note, text=text, original=replace(note.original, kind="picture"))], [note])
