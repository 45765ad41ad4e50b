import json
import math
import zipfile
from contextlib import closing
from datetime import UTC, datetime

import pytest

from assistant import Filter, ForgetRequest, ImportRequest, InputError
from assistant.importing import files, intake
from assistant.importing.formats import json_stream
from tests.assistant.importing.samples import NOON, chatgpt, claude, node, turn, write, zipped
from tests.support import facts, imported, texts

HENS = chatgpt("Hens", "I keep hens in Tromsø 🐔.", "Good for you.")
BEES = chatgpt("Bees", "I keep bees.")
SAID = ["I keep bees.", "I keep hens in Tromsø 🐔.", "Good for you."]


@pytest.fixture
def bring(assistant, tmp_path):
    return lambda content, **options: imported(assistant, write(tmp_path / "conversations.json", content), **options)


def unpacked(folder, members):
    for name, content in members.items():
        write(folder / name, content)
    return folder


def said(assistant):
    return texts(assistant.memory.browse(Filter(kind="message")))


@pytest.mark.parametrize(
    "saved",
    [
        lambda folder: write(folder / "a.json", [BEES, HENS]),
        lambda folder: write(folder / "a.json", {"user": {"conversations": 1}, "conversations": [BEES, HENS]}),
        lambda folder: write(folder / "A.JSON", "\ufeff" + json.dumps([BEES, HENS], indent=2).replace("\n", "\r\n")),
        lambda folder: write(folder / "conversations.json.txt", json.dumps([BEES, HENS], ensure_ascii=False)),
        lambda folder: write(folder / "a.txt", json.dumps([BEES, HENS], ensure_ascii=False).encode("utf-16")),
        lambda folder: write(folder / "a.json", [BEES | {"metadata": [math.nan, math.inf, -math.inf]}, HENS]),
        lambda folder: write(folder / "one a line.jsonl", f"{json.dumps(BEES)}\n{json.dumps(HENS)}\n"),
        lambda folder: write(write(folder / "a.json", BEES).with_name("b.json"), HENS).parent,
        lambda folder: unpacked(folder, {"conversations.json": [BEES, HENS], "chat.html": "", "upload.md": "No."}),
        lambda folder: zipped(
            folder.with_suffix(".zip"),
            {
                "export/conversations-000.json": [BEES],
                "export/conversations-001.json": [HENS],
                "export/user.json": {"email": "x"},
                "__MACOSX/export/._conversations-000.json": b"\0\5",
            },
        ),
    ],
)
def test_every_way_of_saving_an_export_gives_the_same(assistant, tmp_path, saved):
    report = imported(assistant, saved(tmp_path / "saved"))
    assert (said(assistant), report.problems, report.complete) == (SAID, (), True)
    assert report.added_by_kind == {"message": 3, "title": 2}


def test_times_titles_and_roles_are_kept_and_keywords_find_it_at_once(assistant, bring):
    bring([HENS])
    [conversation] = assistant.chat.conversations()
    question, reply = assistant.chat.messages(conversation.id)
    assert (conversation.title, question.role, reply.role, reply.parent) == ("Hens", "user", "assistant", question.id)
    assert question.at == datetime(2025, 3, 3, 12, tzinfo=UTC)
    assert assistant.memory.recall("hens")[0].record == question


def test_only_what_the_user_saw_on_the_kept_branch_comes_in(assistant, bring):
    picture = {"content_type": "image_asset_pointer"}
    mapping = {
        "root": {"parent": None, "message": None},
        "system": node("root", "system", "Be brief."),
        "hidden": node("system", "user", "About me", metadata={"is_visually_hidden_from_conversation": True}),
        "dropped": node("hidden", "user", "A first try", at=NOON + 99),
        "kept": node("hidden", "user", picture, "What is \ue200this?", {"text": "spoken"}, at=None),
        "call": node("kept", "assistant", "search()", recipient="browser"),
        "result": node("call", "tool", "A page"),
        "thinking": node("result", "assistant", content={"content_type": "thoughts", "text": "Hmm"}),
        "reply": node(
            "thinking", "assistant", 'In \ue200entity\ue202["city","Oslo"]\ue201. \ue200cite\ue202turn0\ue201', at=5
        ),
        "code": node("reply", "user", content={"content_type": "code", "text": "print(1)"}, at=NOON + 9),
    }
    bring([chatgpt("x", mapping=mapping, current_node="code", title=None)])
    assert said(assistant) == ["What is \ue200this?\nspoken", "In Oslo.", "print(1)"]


def test_claude(assistant, bring):
    blocks = [{"type": "thinking", "thinking": "Hmm"}, {"type": "tool_use"}, {"type": "text", "text": "A lease."}]
    attachments = [{"file_name": "lease.txt", "extracted_content": "I live in Cork."}]
    bring(
        claude(
            "Lease",
            turn("a", "human", "", content=[{"type": "text", "text": "Whose is it?"}], attachments=attachments),
            turn("b", "assistant", "Hmm\nA lease.", 1, content=blocks, parent_message_uuid="a"),
            turn("c", "human", "A first try", 2, parent_message_uuid="b"),
            turn("d", "human", "Thanks.", 3, parent_message_uuid="b"),
        )
    )
    assert said(assistant) == ["Whose is it?\n\nlease.txt\nI live in Cork.", "A lease.", "Thanks."]
    list(assistant.sleep.run())
    assert facts(assistant) == []


def test_a_message_past_the_limit_is_cut_in_parts_and_loses_nothing(assistant, bring):
    bring([chatgpt("Long", long := "word " * 300_000)])
    assert "".join(said(assistant)) == long


def test_half_an_emoji_costs_nothing_wherever_a_chunk_ends(assistant, bring, monkeypatch):
    for size in range(5, 20):
        monkeypatch.setattr(json_stream, "CHUNK", size)
        bring([chatgpt("Cut", "\ude00 \ud83dé \\ud83d 🐔")])
    assert said(assistant) == ["\ufffd \ufffdé \\ud83d 🐔"]


def test_a_broken_conversation_is_reported_and_the_rest_go_in(assistant, bring, monkeypatch):
    monkeypatch.setattr(json_stream, "LARGEST_CONVERSATION", 50_000)
    loop = chatgpt("Loop", mapping={"1": node("2", "user", "a"), "2": node("1", "user", "b")}, current_node="1")
    broken = [loop, chatgpt("Odd", mapping=7), None, chatgpt("Huge", "x" * 50_000)]
    report = bring([BEES, *broken, chatgpt("Secret", "Hush.", is_do_not_remember=True), chatgpt("Empty"), HENS])
    assert (said(assistant), report.complete) == (SAID, True)
    assert sorted(report.skipped.values()) == [1, 1, 4]
    assert report.problems[0] == "conversations.json, conversation 2 (“Loop”): its messages form a loop."
    assert "limit of 50,000 bytes" in report.problems[3]


def test_a_bad_byte_costs_one_conversation(assistant, bring):
    report = bring(json.dumps([BEES, chatgpt("Old", "Caf?"), HENS]).encode().replace(b"?", b"\xe9"))
    assert (said(assistant), len(report.problems)) == (SAID, 1)
    assert "conversation 2: it is not UTF-8" in report.problems[0]
    assert not bring([chatgpt("Odd", mapping=7)]).complete


def test_notes_beside_a_lone_export_come_in_too(assistant, tmp_path):
    report = imported(assistant, unpacked(tmp_path / "mixed", {"conversations.json": [BEES], "Journal/a.md": "Rain."}))
    assert report.added_by_kind == {"message": 1, "title": 1, "note": 1}


def test_of_a_file_that_was_cut_short_the_whole_conversations_go_in(assistant, bring):
    report = bring(json.dumps([BEES, HENS])[:-30])
    assert (said(assistant), report.complete) == (SAID[:1], False)
    assert "after conversation 1, its JSON is broken or cut short" in report.problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[" * 50_000, "nested deeper"),
        (b'[{"price": 1}]', "neither ChatGPT's format nor Claude's"),
        (b"<html>", "JSON is broken"),
        (b"", "JSON is broken"),
        (b'["' + b"x" * 3_000_000, "longer than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_export_is_refused_with_its_cause(bring, monkeypatch, content, cause):
    monkeypatch.setattr(json_stream, "LONGEST_VALUE", 1000)
    with pytest.raises(InputError, match=f"Nothing was imported .*{cause}"):
        bring(content)


def test_an_archive_is_refused_past_its_limit_or_if_it_is_damaged(assistant, tmp_path, monkeypatch):
    path = zipped(tmp_path / "export.zip", {"conversations.json": [HENS], "user.json": {}, "film.mp4": bytes(5000)})
    monkeypatch.setattr(files, "LARGEST_UNPACKED", 100)
    with pytest.raises(InputError, match="expands past the limit of 100 bytes"):
        imported(assistant, path)
    monkeypatch.setattr(files, "LARGEST_UNPACKED", 4000)
    assert imported(assistant, path, dry_run=True).added == 3
    with pytest.raises(InputError, match="damaged or incomplete"):
        imported(assistant, write(path, path.read_bytes()[:-40]))
    assert "unusual way" in imported(assistant, zipped(path, {"a.md": "x"}, zipfile.ZIP_BZIP2)).problems[0]
    assert assistant.memory.export() == []


def test_a_later_export_adds_only_what_is_new_and_nothing_forgotten(assistant, bring):
    bring([HENS, BEES])
    assistant.chat.rename("Bees", "My own title")
    assistant.forgetting.erase(ForgetRequest(matching="Tromsø"))
    report = bring([HENS, chatgpt("Bees", "I keep bees.", "How many?")])
    assert (report.added, report.already_known, report.forgotten) == (1, 2, 1)
    assert [conversation.title for conversation in assistant.chat.conversations()] == ["My own title", "Good for you."]


def test_an_interrupted_import_resumes_and_is_undone_as_one(assistant, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "CHARACTERS_AT_ONCE", 1)
    path = write(tmp_path / "conversations.json", [BEES, HENS])
    with closing(assistant.imports.add(ImportRequest(str(path)))) as events:
        while not said(assistant):
            next(events)
    assert said(assistant) == SAID[:1]
    assert imported(assistant, path).added == 3
    [whole] = assistant.imports.listed()
    assert whole.messages == 3
    assistant.forgetting.erase(ForgetRequest(imported=whole.batch, undo=True))
    assert assistant.memory.export() == []
    assert imported(assistant, path).added == 5


def test_sleep_takes_the_newest_first_and_says_how_long_it_needs(assistant, bring, engine):
    later = chatgpt("Later", mapping={"1": node(None, "user", "I live in Cork.", at=NOON + 10**6)}, current_node="1")
    bring([BEES, later])
    assert assistant.status().backlog_seconds > 0
    list(assistant.sleep.run())
    assert engine.sleep_calls[0][1] == "I live in Cork."
    assert assistant.status().backlog_seconds == 0
