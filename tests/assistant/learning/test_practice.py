import numpy as np
import pytest

from assistant import Filter, ForgetRequest, LocalAssistant, SleepReport, load_settings
from assistant.sleep.practice import templates
from assistant.sleep.practice.workflows import clustered
from tests.assistant.learning.tasks import DRAWERS, JARS, RIDDLES
from tests.support import PASSPHRASE, ScriptedModel, only, say, texts

PIANO, CLOCK, *_ = RIDDLES
NEW_RIDDLE = "Riddle: what has an eye and sees nothing"
UNSOLVED = "Say what I am thinking of"  # where nothing fails, no template is written
RULE, OTHER_RULE = "When it has keys, think of music.", "When in doubt, name a household thing."


@pytest.fixture
def model(engine, monkeypatch):
    """`solves` says which tasks it gets right, given their prompts. `writes` holds what it comes up with in sleep."""
    scripted = engine.stream

    def stream(turns, lane, *arguments, **options):
        given = turns[-1].text
        if lane.name == "replay":
            task = given.partition("\n")[0]
            yield RIDDLES.get(task, "?") if engine.solves(task, given) else "no idea"
        elif lane.name in ("lesson", "template", "skill"):
            engine.sleep_calls.append((lane.name, given))
            yield (engine.writes.get(lane.name) or [""]).pop(0)
        else:
            yield from scripted(turns, lane, *arguments, **options)

    engine.solves, engine.writes = lambda task, prompt: False, {}
    monkeypatch.setattr(engine, "stream", stream)
    return engine


def sleep(assistant):
    report = only(assistant.sleep.run(), SleepReport)
    assert not report.pending
    assert "set aside" not in report.changes


def stored(assistant, kind):
    return assistant.memory.browse(Filter(kind=kind))


def standings(assistant):
    return {each.advice.text: each.standing for subject in assistant.learning.environments() for each in subject.learnt}


def is_told(assistant, model, rule, task=NEW_RIDDLE, **options):
    say(assistant, task, save=False, **options)
    return rule in model.last_prompt


def test_practice_marks_each_case_and_never_shows_it_its_own_answer(assistant, model, teach):
    teach("riddles", RIDDLES)
    model.solves = lambda task, prompt: task != PIANO
    list(assistant.sleep.practise())
    outcomes = [(case.outcome, case.attempt) for case in stored(assistant, "experience")]
    assert outcomes[:2] == [("failure", "no idea"), ("success", "a clock")]


def test_code_answers_once_its_template_has_passed_and_until_it_is_switched_off(assistant, model, teach):
    teach("jars", JARS)
    task = "Label the jar: fig jam, made on 5 May 2020"
    assert say(assistant, task, save=False).text == "Noted."
    sleep(assistant)
    [template] = stored(assistant, "template")
    reply = say(assistant, task)
    assert (reply.text, reply.sources) == ("FIG-JAM/2005", (template.id,))
    assistant.learning.rate(reply.id, good=True)
    [learnt] = assistant.learning.environments()[0].learnt
    assert (learnt.used, learnt.approved, learnt.faulted) == (1, 1, 0)
    assistant.learning.switch(template.id, on=False)
    sleep(assistant)
    assert say(assistant, task, save=False).text == "Noted."


def test_labels_that_the_task_says_nothing_about_are_left_to_the_model(assistant, model, teach):
    teach("drawers", dict(zip(DRAWERS, "ABBACDDC", strict=True)))
    sleep(assistant)
    assert list(standings(assistant).values()) == ["failed its trial"]
    assert say(assistant, "Which drawer? A fork").text == "Noted."


def test_a_lesson_is_kept_only_if_it_mends_its_failure(assistant, model, teach):
    teach("riddles", RIDDLES)
    model.solves = lambda task, prompt: task != PIANO or RULE in prompt
    model.writes["lesson"] = [OTHER_RULE, RULE]
    sleep(assistant)
    assert standings(assistant) == {RULE: "in use"}
    assert f"did not help: {OTHER_RULE}" in [given for lane, given in model.sleep_calls if lane == "lesson"][1]
    assert is_told(assistant, model, RULE)
    assert not is_told(assistant, model, RULE, "Name a river")


def test_reflection_gives_up_after_three_tries(assistant, model, teach):
    teach("riddles", {PIANO: RIDDLES[PIANO]})
    model.writes["lesson"] = [f"When it fails, try way {number}." for number in range(9)]
    sleep(assistant)
    assert len(model.writes["lesson"]) == 6
    assert not stored(assistant, "lesson")


def test_a_lesson_that_breaks_another_case_stays_out_and_goes_when_it_fails_again(assistant, model, teach):
    teach("riddles", RIDDLES)
    model.solves = lambda task, prompt: (task == PIANO) == (RULE in prompt)
    model.writes["lesson"] = [RULE]
    sleep(assistant)
    assert standings(assistant) == {RULE: "failed its trial"}
    assert not is_told(assistant, model, RULE)
    teach("riddles", {f"Riddle: {word}": "?" for word in ("why", "how so", "who then")})
    sleep(assistant)
    assert not stored(assistant, "lesson")


@pytest.fixture
def lesson(assistant, model, teach):
    teach("riddles", RIDDLES)
    model.solves = lambda task, prompt: task != PIANO or "keys, " in prompt
    model.writes["lesson"] = [RULE]
    sleep(assistant)
    return stored(assistant, "lesson")[0]


def test_an_edit_waits_for_its_trial_and_outlives_a_rebuild(assistant, model, lesson):
    assistant.learning.edit(lesson.id, edited := "Given keys, say piano.")
    assert not is_told(assistant, model, edited)
    assistant.sleep.discard_derived()
    sleep(assistant)
    assert is_told(assistant, model, edited)


def test_a_forgotten_lesson_is_not_learnt_again(assistant, model, lesson):
    assistant.forgetting.erase(ForgetRequest((lesson.id,)))
    assistant.sleep.discard_derived()
    model.writes["lesson"] = [RULE]
    sleep(assistant)
    assert not stored(assistant, "lesson")
    assert len(stored(assistant, "experience")) == len(RIDDLES)


def test_a_lesson_goes_with_its_case(assistant, lesson):
    assistant.forgetting.erase(ForgetRequest(matching="piano"))
    assert not stored(assistant, "lesson")


@pytest.mark.parametrize("setting", ["[learning]\nlesson_tokens = 5", '[learning]\nuse = ["examples"]'])
def test_a_lesson_stays_out_beyond_its_budget(assistant, model, lesson, configure, setting):
    assistant.close()
    configure(setting)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as reopened:
        assert not is_told(reopened, model, RULE)


def test_another_model_needs_its_own_trial(assistant, model, lesson, monkeypatch):
    assistant.close()
    monkeypatch.setenv("DORMOUSE_MODEL", "smollm2-360m")
    monkeypatch.setattr("models.store.ModelStore.path", lambda store, name: store.folder / name)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as reopened:
        assert standings(reopened) == {RULE: "awaiting trial"}


def test_a_stronger_model_reflects_and_the_chat_model_is_the_judge(vault, model, configure, monkeypatch, tmp_path):
    (stronger := tmp_path / "stronger.gguf").write_bytes(b"GGUF")
    configure(f'[sleep]\nmodel = "{stronger}"')
    wise = ScriptedModel()
    wise.sleep_answers["lesson", f"Task: {PIANO}\nWrong: no idea\nRight: a piano"] = RULE
    monkeypatch.setattr("assistant.inference.loading.Engine", lambda path, *_: wise if path == stronger else model)
    model.solves = lambda task, prompt: RULE in prompt
    (file := tmp_path / "tasks.jsonl").write_text(
        f'{{"environment": "riddles", "task": "{PIANO}", "answer": "a piano"}}'
    )
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        assistant.learning.teach(str(file))
        sleep(assistant)
        assert is_told(assistant, model, RULE)
    assert [lane for lane, _ in wise.sleep_calls] == ["lesson"]


def test_successes_make_one_template_whose_update_must_solve_its_cases(assistant, model, teach):
    def prose():
        return [each for each in stored(assistant, "template") if each.method == "prose"]

    teach("riddles", {UNSOLVED: "x"} | RIDDLES)
    model.solves, model.writes["template"] = lambda task, prompt: True, [RULE, "unused"]
    sleep(assistant)
    assert standings(assistant) == {RULE: "failed its trial"}  # the examples alone do as well
    assert not is_told(assistant, model, RULE)
    for new, update, works, kept in [
        ("Riddle: what has legs and walks nowhere", OTHER_RULE, False, RULE),
        ("Riddle: what has a bed and never sleeps", OTHER_RULE + " ", True, OTHER_RULE),
    ]:
        teach("riddles", {new: "?"})
        model.solves = lambda task, prompt: True
        list(assistant.sleep.practise())
        [template] = prose()
        assistant.learning.switch(template.id, on=True)
        assistant.core.runtime.rehearsed.clear()
        model.solves = lambda task, prompt, new=new, works=works: (
            (works or task == new) if OTHER_RULE in prompt else task != new
        )
        model.writes["template"] = [update]
        sleep(assistant)
        assert texts(prose()) == [kept]


def test_templates_beyond_the_limit_merge(assistant, model, teach, monkeypatch):
    teach("riddles", {UNSOLVED: "x", PIANO: RIDDLES[PIANO], "How deep is the Baltic Sea, in fathoms?": "?"})
    model.solves, model.writes["template"] = lambda task, prompt: True, [RULE, "When asked, say.", OTHER_RULE]
    monkeypatch.setattr(templates, "MOST_TEMPLATES", 1)
    sleep(assistant)
    [template] = stored(assistant, "template")
    assert (template.text, len(template.sources)) == (OTHER_RULE, 2)


def test_a_skill_is_free_of_its_environment_and_alone_serves_a_new_one(assistant, model, teach):
    teach("riddles", RIDDLES)
    model.solves = lambda task, prompt: "Name one thing." in prompt or "as few words" not in prompt  # or has examples
    model.writes["skill"] = ["Answer a comb.\nName one thing."]
    sleep(assistant)
    assert texts(stored(assistant, "skill")) == ["Name one thing."]
    assert is_told(assistant, model, "Name one thing.", "Clue: it ticks", environment="crosswords")
    assert "a clock" not in model.last_prompt
    assert not is_told(assistant, model, "Name one thing.", environment="riddles")


def test_examples_of_an_old_convention_give_way(assistant, model, teach):
    teach("cards", {f"Card for {name}": f"Dear {name}, love you!" for name in ("Oda", "Bram", "Ines")})
    teach("cards", {"Card for Ivo": "IVO / cheers", "Card for Una": "UNA / hugs"})
    say(assistant, "Card for Oda Brandt", environment="cards", save=False)
    assert ("UNA / hugs" in model.last_prompt, "Dear" in model.last_prompt) == (True, False)


def test_a_large_loose_cluster_splits_and_a_tight_one_does_not():
    noise = np.random.default_rng(0).normal(0, 0.02, (24, 8))
    tight = np.eye(8)[[0] * 24] + noise
    loose = np.eye(8)[[0, 1] * 12] + noise
    assert set(clustered(tight, ["w"] * 23, float)) == {"w"}
    workflows = clustered(loose, ["w"] * 23, float)
    assert workflows == workflows[:2] * 12
    assert workflows[0] != workflows[1]


def test_the_budget_takes_from_the_best_stocked_and_keeps_every_answer(vault, model, configure, tmp_path):
    configure("[learning]\nexperiences = 8")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        rows = [("riddles", task, answer) for task, answer in RIDDLES.items()]
        rows += [("sorting", f"Sort item {number}", "rare" if number == 0 else "usual") for number in range(20)]
        lines = (f'{{"environment": "{name}", "task": "{task}", "answer": "{answer}"}}' for name, task, answer in rows)
        (file := tmp_path / "tasks.jsonl").write_text("\n".join(lines))
        assert assistant.learning.teach(str(file)).over_budget == 16
        sleep(assistant)
        answers = [case.answer for case in stored(assistant, "experience")]
    assert answers == [*RIDDLES.values(), "rare", "usual", "usual", "usual"]
