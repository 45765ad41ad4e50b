"""Whatever a file holds, a reader gives records that can be stored, or an InputError."""

import copy
import io
import json
from contextlib import suppress
from pathlib import Path

import msgspec
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from assistant import InputError
from assistant.base.clock import now
from assistant.importing.conversation import records_of
from assistant.importing.files import SourceFile, files_in
from assistant.importing.formats import markdown, pdf
from assistant.importing.formats.chats import chats_in
from assistant.importing.formats.interface import Context
from assistant.importing.formats.json_stream import conversations_in
from assistant.importing.notes import notes_of
from assistant.importing.reports import ImportRequest, Tally
from models.senses import Senses
from models.store import ModelStore
from storage.records import Origin, Record
from tests.assistant.importing import samples

CONTEXT = Context(ImportRequest(""), Senses(ModelStore(Path("no models"))), Origin("imported"))
ORIGIN = Origin("imported")
EXPORT = [
    samples.chatgpt("a", "Hello", "Hi"),
    samples.claude(
        "b",
        samples.turn("1", "human", "Hello", attachments=[{"file_name": "x", "extracted_content": "y"}]),
        samples.turn("2", "assistant", "", content=[{"type": "text", "text": "Hi"}], parent_message_uuid="1"),
    ),
]
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3)
)
MARKS = ["---\n", "\n", "# ", "[[", "]]", "|", "```", "`", "a: ", "- ", "&a ", "*a", "? ", "[", "{", '"\\ud800"', "é"]
MARKS += [
    "date: ",
    "2025-02-30",
    "0001-01-01T00:00",
    "own: ",
    "===\n",
    "> ",
    "!",
    "\t",
    "word",
    "+++\n",
    "private",
    "=",
]
often = settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])


def in_memory(name, data):
    return SourceFile(name, name, len(data), now(), lambda: io.BytesIO(data))


def assert_storable(records):
    for record in records:
        assert record.text.strip()
        assert msgspec.json.decode(msgspec.json.encode(record), type=Record) == record


def read_export(data):
    with suppress(InputError), (file := in_memory("a.json", data)).opened() as stream:
        for chat in chats_in(file, stream, Tally()):
            messages, title = records_of(chat, ORIGIN, now())
            assert_storable([*messages, *filter(None, [title])])
            yield chat.id


def spots(value):
    for key in range(len(value)) if isinstance(value, list) else list(value) if isinstance(value, dict) else ():
        yield value, key
        yield from spots(value[key])


@st.composite
def damaged(draw, data):
    result = bytearray(data)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(result)))
        result[start : start + draw(st.integers(0, 2))] = draw(st.binary(max_size=2))
    return bytes(result)


@often
@given(st.data(), values)
def test_any_value_in_any_field_spares_the_next_conversation(data, value):
    export = copy.deepcopy(EXPORT)
    holder, key = data.draw(st.sampled_from(list(spots(export))))
    holder[key] = value
    assert list(read_export(json.dumps([*export, samples.chatgpt("last", "Hello")]).encode()))[-1] == "last"


@often
@given(damaged(json.dumps(EXPORT).encode()))
def test_damaged_json(data):
    assert len(list(read_export(data))) <= len(EXPORT)


@example(["\ufdd1"])
@given(st.lists(st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.dictionaries(st.text(), inner))))
def test_the_stream_reads_what_the_standard_parser_does(items):
    assert list(conversations_in(io.BytesIO(json.dumps(items).encode()))) == items


@often
@given(st.booleans(), st.lists(st.sampled_from(MARKS), max_size=30).map("".join))
def test_markdown(front_matter, text):
    file = in_memory("a.md", (f"---\n{text}\n---\n" if front_matter else text).encode() + b"\n\nlast words")
    notes = [note for note, _ in notes_of(file, next(markdown.read(file, CONTEXT)), ORIGIN, own=True, private=False)]
    assert_storable(notes)
    assert notes[-1].text.endswith("last words")


@given(damaged(samples.pdf("One", "Two")))
def test_a_damaged_pdf(data):
    with suppress(InputError):
        file = in_memory("a.pdf", data)
        assert_storable(
            note for note, _ in notes_of(file, next(pdf.read(file, CONTEXT)), ORIGIN, own=False, private=False)
        )


@often
@given(st.data())
def test_a_damaged_zip_gives_its_member_whole_or_not_at_all(tmp_path, data):
    path = samples.zipped(tmp_path / "a.zip", {"é.md": "Some words."})
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    with suppress(InputError), files_in(path) as found:
        assert {file.read(10**6) for file in found.files} <= {b"Some words.", b""}
