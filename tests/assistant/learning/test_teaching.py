import msgspec
import pytest

from assistant import Filter, InputError, LocalAssistant, create_vault, load_settings
from assistant.base import paths
from tests.assistant.learning.tasks import DRAWERS, JARS, RIDDLES
from tests.support import PASSPHRASE, imported, say, write_lines

GOOD = '{"environment": "sums", "task": "Double 4", "answer": 8}\n'


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"environment": "a", "task": "b"}', "line 2: .*`answer`"),
        ('{"environment": "a", "task": " ", "answer": "c"}', "line 2: `task` must have"),
        ('{"environment": "tool:lists", "task": "b", "answer": "add(1)"}', "line 2: for a tool"),
        ("environment,task,answer", "line 2: each line"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_stored(assistant, line, problem):
    with pytest.raises(InputError, match=problem):
        assistant.learning.teach_lines(GOOD + line)
    assert not assistant.memory.export()


def test_teaching_again_adds_nothing_and_a_new_answer_replaces_the_old(assistant, teach):
    assert teach("riddles", RIDDLES).added == 4
    report = teach("riddles", RIDDLES | {"Riddle: what has a neck and no head": "a shirt"})
    assert (report.added, report.already_known) == (1, 3)
    assert [case.answer for case in assistant.memory.export()] == ["a piano", "a clock", "a comb", "a shirt"]


@pytest.mark.parametrize("environment", ["drawers", None])
def test_the_nearest_cases_of_that_environment_alone_are_shown_at_once(assistant, engine, teach, environment):
    teach("drawers", DRAWERS)
    teach("riddles", RIDDLES)
    say(assistant, "Which drawer? I have lost my salad spoon, where is it?", environment=environment)
    assert [turn.text for turn in engine.prompts[-1][-4:-1:2]] == ["D2", "D2"]
    assert engine.last_prompt.count("Which drawer?") == 5
    assert "Riddle" not in engine.last_prompt


def test_nothing_is_recalled_when_no_environment_fits(assistant, engine, teach):
    teach("drawers", DRAWERS)
    assistant.memory.remember("I keep my hammer in the shed.")
    for text, options in [
        ("Who invented the claw hammer?", {}),
        ("Where do I keep my hammer?", {}),
        ("Which drawer? A fork", {"use_memory": False}),
        ("Which drawer? A fork", {"environment": "cutlery"}),
    ]:
        say(assistant, text, save=False, **options)
        assert "D1" not in engine.last_prompt
    assert not [hit for hit in assistant.memory.recall("claw hammer") if hit.record.kind == "experience"]


def test_a_tool_request_inside_a_taught_task_is_material(assistant, teach):
    teach("drawers", DRAWERS)
    assert not say(assistant, "Which drawer? Add milk to my shopping list").calls


def test_examples_leave_the_conversation_after_their_turn(assistant, engine, teach):
    teach("riddles", RIDDLES)
    for text in ("Riddle: what has an eye and sees nothing", "Name a river", "Name another"):
        say(assistant, text, "c")
    assert "a piano" not in engine.last_prompt


def test_long_examples_never_overfill_a_small_context(assistant, engine, teach):
    engine.changes = {"context_tokens": 1024}
    teach("essays", {f"Sum up: {'word ' * 90}{number}": "so " * 5 for number in range(4)})
    say(assistant, "Sum up: " + "word " * 2000)
    assert "so so" in engine.last_prompt


def test_all_that_was_learnt_survives_an_export(assistant, teach, tmp_path, monkeypatch):
    teach("jars", JARS)
    list(assistant.sleep.practise())
    say(assistant, "Remind me every Friday at 9 to call Maren")
    say(assistant, "Add milk to my shopping list")
    exported = assistant.memory.export()
    monkeypatch.setattr(paths, "vault_folder", lambda: tmp_path / "other" / "vault")
    create_vault(PASSPHRASE)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as other:
        imported(other, write_lines(tmp_path / "all.jsonl", msgspec.to_builtins(exported)))
        assert other.memory.export() == exported
        assert other.memory.browse(Filter(kind="template"))
        assert say(other, "Label the jar: fig jam, made on 5 May 2020").text == "FIG-JAM/2005"
