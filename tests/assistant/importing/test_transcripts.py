import json
from contextlib import nullcontext
from datetime import datetime

import msgspec
import pytest

from assistant import ForgetRequest, InputError, LocalAssistant, create_vault, load_settings
from tests.support import PASSPHRASE, imported, line, say, texts, write_lines


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.jsonl"


def test_a_transcript_keeps_its_fields(assistant, path):
    imported(assistant, write_lines(path, [line("Hei på deg\u2028!", ref=7, speaker="Åse", unheard_of=1)]))
    [message] = assistant.memory.export()
    assert (message.text, message.ref, message.speaker, message.conversation) == ("Hei på deg\u2028!", "7", "Åse", "c1")
    assert message.at == datetime(2025, 3, 1, 9).astimezone()
    assert message.origin.via == "imported"
    assert message.origin.batch


def test_importing_again_adds_only_what_is_new_and_repeats_count(assistant, path):
    assert imported(assistant, write_lines(path, [line("ok"), line("ok")])).added == 2
    report = imported(assistant, write_lines(path, [line("ok"), line("ok"), line("ok"), line("more")]))
    assert (report.added, report.already_known) == (2, 2)


def test_ids_of_other_programs_may_collide(assistant, path):
    imported(assistant, write_lines(path, [line("first", id="1")]))
    write_lines(path, [line("second", id="1"), line("third", id="1")])
    assert [imported(assistant, str(path)).added for _ in range(2)] == [2, 0]
    assert texts(assistant.memory.export()) == ["first", "second", "third"]


def test_an_export_reads_back_without_loss(assistant, eager_summaries, path, monkeypatch, tmp_path):
    assistant.memory.remember("I am left-handed.")
    say(assistant, "I grow leeks.\n\npasted", "c", pasted=((15, 21),))
    say(assistant, "I keep hens.", "c")
    list(assistant.sleep.run())
    say(assistant, "I keep ducks.", "c", redo="edit")
    list(assistant.sleep.run())
    assistant.chat.rename("c", "Garden")
    exported = assistant.memory.export()
    assert {record.kind for record in exported} == {"message", "fact", "summary", "title", "change", "checkpoint"}
    write_lines(path, msgspec.to_builtins(exported))
    assert imported(assistant, str(path)).added == 0

    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "second"))
    create_vault(PASSPHRASE)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as second:
        imported(second, str(path))
        list(second.sleep.run())
        assert second.memory.export() == exported


def test_an_old_export_brings_back_nothing_forgotten(assistant, path):
    say(assistant, "I keep hens.", "c")
    list(assistant.sleep.run())
    assistant.chat.rename("c", "Birds")
    write_lines(path, msgspec.to_builtins(assistant.memory.export()))
    assistant.forgetting.erase(ForgetRequest(matching="hens"))
    assert imported(assistant, str(path)).added == 0


def test_a_fact_without_its_sources_is_skipped(assistant, path):
    fact = {"kind": "fact", "text": "I fly.", "at": "2025-01-01", "subject": "me", "sources": ["gone"]}
    assert imported(assistant, write_lines(path, [fact])).without_sources == 1
    assert assistant.memory.export() == []


def test_a_file_saved_on_windows(assistant, path):
    path.write_bytes(f"\ufeff{json.dumps(line('one'))}\r\n\r\n{json.dumps(line('two'))}".encode())
    imported(assistant, str(path))
    assert texts(assistant.memory.export()) == ["one", "two"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"{broken", "line 2: each line must hold one whole JSON object"),
        (b"[" * 100_000, "line 2"),
        (b'{"text": "\\ud800"}', "line 2"),
        (json.dumps(line("x", at="03/01/2025")).encode(), "line 2: '03/01/2025' is not an ISO time"),
        (json.dumps(line("x", at=None)).encode(), "line 2: .*`at`"),
        (json.dumps(line("x", role="system")).encode(), "line 2: `role` must be user or assistant"),
        (json.dumps(line("x", kind="poem")).encode(), "line 2: `kind`"),
        (json.dumps(line("x" * 1_000_001)).encode(), "line 2: .*limit"),
        (json.dumps(line("é"), ensure_ascii=False).encode("latin-1"), "not UTF-8"),
        (json.dumps(line("x")).encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault_and_adds_nothing(assistant, path, bad, cause):
    path.write_bytes(json.dumps(line("fine")).encode() + b"\n" + bad)
    with pytest.raises(InputError, match=cause):
        imported(assistant, str(path))
    assert assistant.memory.export() == []


@pytest.mark.parametrize(("depth", "added"), [(100, 1), (101, 0)])
def test_nesting_is_taken_up_to_its_limit(assistant, tmp_path, depth, added):
    nested = json.loads("[" * (depth - 1) + "]" * (depth - 1))
    with nullcontext() if added else pytest.raises(InputError, match="100 levels"):
        imported(assistant, write_lines(tmp_path / "t.jsonl", [line("Hello", extra=nested)]))
    assert len(assistant.memory.export()) == added


def summary_of(source, id_):
    fields = {"kind": "summary", "level": "topic", "scope": "s", "at": "2025-01-01"}
    return fields | {"id": id_, "text": f"Summary {id_}", "sources": [source]}


@pytest.mark.parametrize("sources", [["1"], ["2", "1"], [str(number) for number in range(21)]])
def test_sources_that_run_in_a_circle_or_too_deep_are_refused(assistant, path, sources):
    summaries = [summary_of(source, str(number)) for number, source in enumerate(sources, 1)]
    with pytest.raises(InputError, match="circle, or over 20 levels"):
        imported(assistant, write_lines(path, [line("Hello", id="0"), *summaries]))
    assert assistant.memory.export() == []


def test_sources_are_taken_up_to_their_deepest(assistant, path):
    summaries = [summary_of(str(number), str(number + 1)) for number in range(20)]
    assert imported(assistant, write_lines(path, [line("Hello", id="0"), *summaries])).added == 21
