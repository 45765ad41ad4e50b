"""What is in a file comes in once and unchanged, or the import says what stayed out."""

import io
import json
import math
import os
import time
import zipfile
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import ForgetRequest, InputError, write_markdown
from assistant.importing import files
from assistant.importing.formats import json_stream
from tests.assistant.importing.samples import chatgpt, claude, node, pdf, turn, write, zipped
from tests.support import imported, line, texts, write_lines
from tui.commands.piping import within_reach

DRAWING = f"""---
excalidraw-plugin: parsed
---
==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu of this document. ⚠== You can decompress it.

# Excalidraw Data
## Text Elements
The hen house ^a1B2c3D4

%%
## Drawing
```compressed-json
{"N4KAkARALgngDgUwgLgAQQQDwMYEMA2AlgCYBOuA7hADTgQBuCpAzoQPYB2KqATLZMzYBXUtiRoIACyhQ4zZAHoFAc0JRJQgEYA6bGwC" * 99}
```
%%"""


def held(assistant):
    return texts(assistant.memory.browse())


@pytest.fixture
def travel(monkeypatch):
    def to(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield to
    monkeypatch.undo()
    time.tzset()


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from(["NaN", "-Infinity", '"', "\\", "a"])).map("".join) | st.just(-math.inf)),
    st.integers(5, 12),
)
def test_non_numbers_become_null_outside_strings_alone(values, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_stream, "CHUNK", size)
        read = list(json_stream.conversations_in(io.BytesIO(json.dumps([*values, math.nan]).encode())))
    assert read == [*(value if isinstance(value, str) else None for value in values), None]


def test_a_null_text_or_a_nan_costs_a_transcript_nothing(assistant, tmp_path):
    report = imported(assistant, write_lines(tmp_path / "a.jsonl", [line(None), line("NaN", score=math.nan)]))
    assert (held(assistant), report.skipped) == (["NaN"], {"messages without text": 1})


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed")
@pytest.mark.parametrize(
    "content",
    [
        line("Hello", at="2025-03-01T09:00:00"),
        line("Hello", at="2025-03-30T01:30:00", id="1"),
        line("Hello", at="2025-03-01T09:00:00Z"),
        chatgpt(None, "Hello"),
        claude(None, turn("a", "human", "Hello", created_at=None)) | {"created_at": "2025-03-01T09:00:00"},
    ],
)
def test_nothing_is_doubled_in_another_time_zone(assistant, tmp_path, travel, content):
    for zone in ("Europe/London", "Asia/Tokyo", "America/Denver"):
        travel(zone)
        imported(assistant, write(tmp_path / "a.jsonl", content))
    assert held(assistant) == ["Hello"]


def test_the_same_clock_reading_at_two_offsets_is_two_messages(assistant, tmp_path):
    for offset in ("+01:00", "+00:00"):
        imported(assistant, write(tmp_path / "a.jsonl", line("ok", at=f"2025-10-26T01:30:00{offset}")))
    assert held(assistant) == ["ok", "ok"]


def test_a_forgotten_message_without_a_time_stays_away(assistant, tmp_path):
    chat = chatgpt("x", mapping={"1": node(None, "user", "Gout.", at=None)}, current_node="1", create_time=None)
    imported(assistant, path := write(tmp_path / "a.json", [chat]))
    assistant.forgetting.erase(ForgetRequest(matching="Gout"))
    os.utime(path, (0, 10**9))
    assert (imported(assistant, path).forgotten, assistant.memory.export()) == (1, [])


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_zip_of_zips_gives_its_chats(assistant, tmp_path, monkeypatch, unpacked):
    chats = {"conversations-000.json": [chatgpt("Bees", "I keep bees. " * 999)], "upload.md": "No."}
    members = {
        "Activity/Conversations_1-chatgpt-0001.zip": zipped(tmp_path / "1.zip", chats).read_bytes(),
        "Activity/Files.zip": zipped(tmp_path / "2.zip", {"a.md": "No."}).read_bytes(),
        "Activity/Cut.zip": b"PK",
    }
    path = zipped(tmp_path / "all.zip", members)
    if unpacked:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path := tmp_path / "all")
    report = imported(assistant, path)
    assert report.added_by_kind == {"message": 1, "title": 1}
    assert report.skipped_files["files of other kinds"] == ["Activity/Files.zip"]
    assert report.problems[0].startswith("Activity/Cut.zip: the zip is damaged")
    monkeypatch.setattr(files, "LARGEST_UNPACKED", 5000)
    with pytest.raises(InputError, match="expands past the limit"):
        imported(assistant, path)


def test_claudes_manifest_gets_advice(assistant, tmp_path):
    path = write(tmp_path / "saved/manifest-1a2b.json", {"files": ["https://example.org/conversations-000.zip"]})
    for given_path in (path, path.parent):
        with pytest.raises(InputError, match="download the zips"):
            imported(assistant, given_path)


def test_what_stays_out_is_named(assistant, tmp_path):
    folder = write(tmp_path / "Notes/Lease.pdf", pdf("", "Rent.", "", "", "Cats.")).parent
    write(folder / "Empty.md", "")
    write(folder / "Will.odt", "PK")
    (folder / "Gone.md").symlink_to("nowhere")
    report = imported(assistant, folder)
    assert report.problems == (
        "Lease.pdf: there is no text on pages 1, 3–4. For a scan, run `dormouse models get pictures`.",
    )
    assert report.skipped["pages without text"] == 3
    assert report.skipped_files == {
        "empty files": ["Empty.md"],
        "files of other kinds": ["Will.odt"],
        "links that lead nowhere": ["Gone.md"],
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DRAWING, "The hen house"),
        (DRAWING.replace("%%", ""), "The hen house"),
        (f"![Hens](data:image/png;base64,{'iVBO' * 9999})", "![Hens](data:image/png)"),
    ],
    ids=["drawing", "drawing without comments", "picture"],
)
def test_of_a_picture_only_the_words_come_in(assistant, tmp_path, text, words):
    imported(assistant, write(tmp_path / "a.md", text))
    assert held(assistant) == [words]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_notes_come_out_right_in_each_encoding(assistant, tmp_path, encoding):
    notes = ["Café", "£5", "é", "ÄÖÜ", "Zoë’s “café” – 5€", "Tromsø ½°"]
    for number, text in enumerate(notes):
        write(tmp_path / f"Notes/{number}.{('md', 'txt')[number % 2]}", text.encode(encoding))
    report = imported(assistant, tmp_path / "Notes")
    assert sorted(held(assistant)) == sorted(notes)
    assert len(report.problems) == len(notes) * (encoding == "cp1252")


def test_a_transcript_in_utf_16_is_no_note(assistant, tmp_path):
    report = imported(assistant, write(tmp_path / "a.txt", json.dumps(line("Hello")).encode("utf-16")))
    assert (report.added_by_kind, held(assistant)) == ({"message": 1}, ["Hello"])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there is no /dev/fd")
def test_a_pipe_of_an_attached_command_is_passed_on(assistant):
    reading, writing = os.pipe()
    os.write(writing, json.dumps(line("Hello")).encode())
    os.close(writing)
    with within_reach(SimpleNamespace(is_attached=True), f"/dev/fd/{reading}") as path:
        os.close(reading)
        imported(assistant, path)
    assert (held(assistant), os.path.exists(path)) == (["Hello"], False)  # noqa: PTH110


def test_a_folder_named_like_a_page_is_exported_whole(assistant, tmp_path):
    write(tmp_path / "Notes/x.txt", "One.")
    imported(assistant, write(tmp_path / "Notes/x.md/y.md", "Two.").parents[1])
    assert write_markdown(assistant.memory.export(), str(tmp_path / "out")) == 2
    pages = (path for path in (tmp_path / "out").rglob("*.md") if path.is_file())
    assert sorted(page.read_text().split()[-1] for page in pages) == ["One.", "Two."]


def test_an_export_that_fails_leaves_no_pages(assistant, tmp_path, monkeypatch):
    imported(assistant, write(tmp_path / "a.md", "One."))
    imported(assistant, write(tmp_path / "a.jsonl", line("Two.")))
    real_open = os.open

    def full_at_the_notes(name, *rest, **named):
        if str(name).endswith("a.md"):
            raise OSError("full")
        return real_open(name, *rest, **named)

    monkeypatch.setattr(os, "open", full_at_the_notes)
    with pytest.raises(OSError, match="full"):
        write_markdown(assistant.memory.export(), str(tmp_path / "out"))
    assert list((tmp_path / "out").iterdir()) == []
