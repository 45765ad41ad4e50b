import json
import sys

import pytest

from assistant import LocalAssistant, load_settings
from models.errors import ModelError
from tests.storage.support import contents, flip_byte
from tests.support import PASSPHRASE, line, objects, write_lines


def test_init_prints_a_code_that_opens_the_vault(run, monkeypatch):
    assert "dormouse init" in run("memories", status=1).stderr
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", run("init").stdout.strip())
    assert "sound" in run("check").stdout
    assert "already" in run("init", status=1).stderr


def test_records_have_the_fields_of_the_contract(run, vault):
    run("remember", stdin="I joined a choir in 2019.\n")
    message, fact = objects(run("memories", "--json"))
    assert message.items() >= {"kind": "message", "role": "user", "speaker": None, "ref": None}.items()
    assert fact.items() >= {"kind": "fact", "subject": "me", "status": "current", "when": "2019"}.items()
    assert (fact["text"], fact["sources"], fact["at"]) == ("I joined a choir in 2019.", [message["id"]], message["at"])
    [found] = objects(run("recall", "singing", "--kind", "fact", "--json"))
    assert [result["id"] for result in found["results"]] == [fact["id"]]


def test_ask_streams_the_answer_and_adds_piped_input_as_material(run, vault, engine):
    engine.replies.append("It is \x1b[2Jshort.")
    assert run("ask", "Sum this up", stdin="I am a pasted letter.").stdout == "It is [2Jshort.\n"
    assert engine.last_prompt.endswith("Sum this up\n\nI am a pasted letter.")
    run("sleep")
    assert run("memories", "--kind", "fact").stdout == ""


def test_ask_lists_the_sources_of_its_answer(run, vault, engine):
    run("remember", "My tortoise is called Gus.")
    engine.replies.append("Your tortoise is called Gus.")
    assert "My tortoise is called Gus." in run("ask", "What is my tortoise called?").stderr.partition("Sources:")[2]
    assert "Sources" not in run("ask", "Name a river").stderr


def test_recall_explains_its_scores(run, vault):
    run("remember", "My tortoise is called Gus.")
    assert "keywords 0.30" in run("recall", "tortoise", "--explain").stdout
    [found] = objects(run("recall", "tortoise", "--explain", "--json"))
    best = found["results"][0]
    assert sum(best["why"].values()) == pytest.approx(best["score"], abs=0.01)
    assert "Nothing found" in run("recall", "photoelectric effect").stderr


def test_a_batch_gives_a_line_for_each_line(run, vault, engine, home):
    before = contents(home)
    lines = [
        '{"text": "one", "conversation": "c", "at": "2025-09-15T18:00:00", "environment": "x"}',
        '{"text": "two"}',
        "non\0sense",
        '{"text": "three", "conversation": "c"}',
    ]
    result = run("ask", "--batch", "--json", "--no-save", stdin="\n".join(lines), status=1)
    assert [reply.get("answer") for reply in objects(result)] == ["Noted.", "Noted.", None, "Noted."]
    assert "line 3" in result.stderr
    assert [len(prompt) for prompt in engine.prompts] == [4, 4, 8]  # the third is on another day, and is told so
    assert "15 September 2025" in engine.prompts[0][1].text
    assert contents(home) == before


def test_forget_previews_and_needs_consent(run, vault):
    run("remember", "My PIN is 4471")
    assert "4471" in run("forget", "--matching", "pin", "--dry-run").stdout
    assert "--yes" in run("forget", "--matching", "pin", status=1).stderr
    assert "4471" in run("export").stdout
    run("forget", "--yes", "--matching", stdin="pin\n")
    assert run("export").stdout == ""


def test_one_bad_file_does_not_stop_the_others(run, vault, tmp_path):
    result = run("import", str(tmp_path / "absent"), write_lines(tmp_path / "t.jsonl", [line("hello")]), status=1)
    assert "absent: it cannot be read (No such file" in result.stderr
    assert "added 1 record" in result.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        *(["ask"], ["ask", "--batch"], ["recall", "x", "-k", "0"], ["forget"], ["memories", "--kind", "x"]),
        *(["nonsense"], ["sleep", "--minutes", "nan"], ["train", "--minutes", "nan"]),
    ],
    ids=" ".join,
)
def test_wrong_usage_exits_2(run, arguments):
    assert "Usage:" in run(*arguments, status=2).stderr


def test_expected_failures_name_their_cause(run, vault, home, monkeypatch):
    monkeypatch.setattr("assistant.service.opening.WAIT_SECONDS", 0.2)
    with LocalAssistant.open(load_settings(), PASSPHRASE):
        assert "Another Dormouse" in run("memories", status=1).stderr
    flip_byte(home / "vault/keys.b")
    assert "keys.b" in run("check", status=1).stderr
    monkeypatch.setenv("DORMOUSE_MODEL", "no-such-model")
    assert "smollm2-1.7b" in run("ask", "hello", status=1).stderr
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", "wrong")
    assert "passphrase" in run("memories", status=1).stderr
    monkeypatch.delenv("DORMOUSE_PASSPHRASE")
    assert "DORMOUSE_PASSPHRASE" in run("memories", status=1).stderr
    (home / "config.toml").write_text("model =")
    assert "config.toml" in run("memories", status=1).stderr


def test_the_passphrase_can_come_from_a_command(run, vault, monkeypatch):
    monkeypatch.delenv("DORMOUSE_PASSPHRASE")
    monkeypatch.setenv("DORMOUSE_PASSPHRASE_COMMAND", f'"{sys.executable}" -c "print({PASSPHRASE!r})"')
    assert "sound" in run("check").stdout
    monkeypatch.setenv("DORMOUSE_PASSPHRASE_COMMAND", "exit 3")
    assert "status 3" in run("check", status=1).stderr


def test_models_are_listed_chosen_and_located(run, store, monkeypatch):
    monkeypatch.delenv("DORMOUSE_MODEL")
    run("models", "use", "smollm2-135m")
    assert run("models", "path").stdout.strip() == str(store.path("smollm2-135m"))
    in_use = [model["name"] for model in objects(run("models", "list", "--json")) if model["in_use"]]
    assert in_use == ["smollm2-135m", "e5-small-v2", "nli-deberta-v3-small", "ms-marco-minilm", "tinyroberta-squad2"]
    run("models", "use", "nonsense", status=1)
    assert load_settings().model == "smollm2-135m"


def test_a_refused_download_names_terms_first_and_then_the_fallback(run, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("DORMOUSE_MODELS", str(tmp_path / "models"))
    first, *_, last = run("models", "get", "qwen3-4b", status=1).stderr.splitlines()
    assert "2.5 GB, Apache-2.0" in first
    assert "dormouse models use smollm2-1.7b" in last


def test_getting_the_models_includes_the_one_for_sleep(run, configure, monkeypatch):
    fetched = []
    monkeypatch.setattr("models.store.ModelStore.fetch", lambda store, name: fetched.append(name) or ())
    monkeypatch.setattr("assistant.ModelSetup.try_out", lambda setup, model: iter(()))
    configure('[sleep]\nmodel = "smollm2-1.7b"')
    run("models", "get")
    assert "smollm2-1.7b" in fetched


@pytest.mark.parametrize("command", [("ask", "Hello."), ("sleep",), ("rebuild",), ("train",), ("teach", "-")])
def test_each_command_that_uses_the_model_warns_of_an_unfit_one(run, vault, monkeypatch, command):
    def try_out(setup, model):
        raise ModelError("It gave no reply.")

    monkeypatch.setattr("assistant.ModelSetup.try_out", try_out)
    task = '{"environment": "jars", "task": "Label plum jam", "answer": "PLUM"}'
    assert "Warning: It gave no reply." in run(*command, stdin=task).stderr


def test_sleep_journal_undo_and_rebuild(run, vault, tmp_path):
    run("import", write_lines(tmp_path / "t.jsonl", [line("I keep hens."), line("I grow leeks.")]))
    assert "left" in run("sleep").stderr
    [night] = objects(run("journal", "--json"))
    assert "Learnt “I keep hens.”" in run("journal").stdout
    assert "Undid 1 change" in run("undo", night["lines"][0]["change"]["id"]).stdout
    assert objects(run("rebuild", "--json"))[0]["changes"] == {"learnt": 1}
    assert [fact["text"] for fact in objects(run("memories", "--kind", "fact", "--json"))] == ["I grow leeks."]


def test_the_build_is_reported_and_a_slow_one_warned_of(run, monkeypatch):
    assert json.loads(run("models", "hardware", "--json").stdout)["features"]
    report = b"CPU : SSE3 = 1 | AVX2 = 0 | OPENMP = 1 | "
    monkeypatch.setattr("llama_cpp.llama_print_system_info", lambda: report)
    monkeypatch.setattr("llama_cpp.llama_supports_gpu_offload", lambda: False)
    result = run("models", "hardware")
    assert result.stdout == "Built for: SSE3 OPENMP\nGPU: no\n"
    assert "without AVX2" in result.stderr


def test_a_folder_is_watched_caught_up_with_and_reported_when_missing(run, vault, engine, tmp_path):
    (folder := tmp_path / "Notes").mkdir()
    run("watch", "add", "--private", str(folder))
    (folder / "hens.md").write_text("The hens lay at dawn.")
    run("sleep")
    assert [(note["text"], note["private"]) for note in objects(run("memories", "--json"))] == [
        ("The hens lay at dawn.", True)
    ]
    folder.rename(tmp_path / "away")
    assert "Nothing was removed" in run("sleep").stderr
    assert "missing" in objects(run("watch", "list", "--json"))[0]["trouble"]
    run("watch", "remove", str(folder))
    assert "not watched" in run("watch", "remove", str(folder), status=1).stderr
