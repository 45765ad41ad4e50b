from contextlib import closing
from functools import cache
from threading import Event

import pytest
from msgspec.structs import replace

from assistant import ForgetRequest, InputError, LocalAssistant, SleepReport, TrainReport, load_settings
from assistant.base.cancelling import CancelScope
from assistant.training import course, general
from assistant.training.adapters import KEPT, AdapterStore
from assistant.training.course import Course
from assistant.training.gate import Figures, f1
from assistant.training.nightly import is_due
from models.engine import Engine
from models.errors import Cancelled
from models.lora import trainer, worker
from models.lora.job import TrainingProgress
from tests.adapters import checkpoint_in, random_adapter
from tests.support import PASSPHRASE, TEST_MODEL, ScriptedEngine, files_holding, only, say

GOOD = Figures(50, (0.4, 0.6), 0.1, (20, 20), 24, (2, 9), 10, 20, (0.5, 0.5), 0.1)


@cache
def random_weights(store, spread):
    return worker.weights_of(random_adapter(store, spread)[0])


@pytest.fixture
def quickly(monkeypatch, store):
    """The model that sits the exam is scripted, unless a test puts the real one back."""
    checkpoint_in(store)
    monkeypatch.setattr(course, "Engine", lambda *given: ScriptedEngine())
    monkeypatch.setattr("assistant.training.primer._SCENES", [])
    monkeypatch.setattr(general, "REHEARSED", general.REHEARSED[:1])
    monkeypatch.setattr("assistant.training.gate.QUIZ", dict(list(general.QUIZ.items())[:3]))
    monkeypatch.setattr("assistant.training.gate.REPLY_TOKENS", 12)


@pytest.fixture
def trained_to(monkeypatch, store, quickly):
    """Training then ends with random weights of this spread. Gives the jobs that it was asked for."""

    def script(spread, interrupted=False):
        weights, jobs = random_weights(store, spread), []

        def train(job, stop):
            jobs.append(job)
            yield TrainingProgress(60, 4, 1.0, "cpu", weights, last=not interrupted)
            if interrupted:
                raise Cancelled

        monkeypatch.setattr(trainer, "train", train)
        return jobs

    return script


@pytest.mark.slow
def test_a_harmful_adapter_is_refused(pets, trained_to, engine, monkeypatch):
    monkeypatch.setattr(course, "Engine", Engine)
    trained_to(1.0)
    report = only(pets.training.train(5), TrainReport)
    assert (report.adopted, pets.training.adapters(), engine.adapter) == (None, [], None)
    assert report.figures.general[1] < report.figures.general[0]
    assert pets.sleep.journal()[0].lines[-1].change.text == report.outcome
    assert str(report.figures) in report.outcome


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        ({}, None),
        ({"noise": 0.25}, "noise"),
        ({"general": (20, 19)}, "general"),
        ({"admitted": (2, 1)}, "ignorance"),
        ({"own_f1": (0.5, 0.3)}, "your own"),
        ({"own_f1": (0.5, 0.47)}, None),
    ],
)
def test_the_gate_wants_a_gain_and_no_loss(change, failing):
    found = replace(GOOD, **change).failing
    assert failing in found if failing else found is None


def test_a_gain_on_the_users_own_examples_is_enough():
    assert replace(GOOD, f1=(0.6, 0.63), own_f1=(0.5, 0.7)).failing is None


@pytest.mark.parametrize(("reply", "mark"), [("No.", 1), ("no", 1), ("Yes", 0), ("", 0), ("No, he left", 2 / 3)])
def test_a_no_is_marked_whatever_its_punctuation(reply, mark):
    assert f1(reply, "No") == pytest.approx(mark)


def test_an_interrupted_training_resumes_and_one_that_passes_is_sealed_and_used(
    pets, trained_to, monkeypatch, engine, home
):
    trained_to(0.001, interrupted=True)
    assert "gave way" in only(pets.training.train(5), TrainReport).outcome
    jobs = trained_to(0.001)
    monkeypatch.setattr(Figures, "failing", None)
    assert only(pets.training.train(5), TrainReport).adopted == 1
    assert (jobs[0].seconds, bool(jobs[0].resumed)) == (240, True)
    assert engine.adapter.startswith(b"GGUF")
    assert files_holding(home, "lora_", "Biscuit") == []

    pets.forgetting.erase(ForgetRequest(matching="Pluto"))
    assert (pets.training.adapters(), engine.adapter) == ([], None)
    list(pets.forgetting.purge())
    assert max(path.stat().st_size for path in (home / "vault/blobs").glob("*")) < 1000
    context = pets.core.new_sleep_context(Event())
    assert is_due(context, Course(context))


def test_nightly_training_is_opt_in_and_runs_once(pets, trained_to, configure):
    jobs = trained_to(1.0)
    list(pets.sleep.run())
    assert jobs == []
    pets.close()
    configure("[training]\nnightly_minutes = 7")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as again:
        for _ in range(2):
            list(again.sleep.run())
    assert [job.seconds for job in jobs] == [420]


def test_a_checkpoint_for_other_minutes_is_only_a_start(pets, trained_to):
    trained_to(0.001, interrupted=True)
    list(pets.training.train(5))
    jobs = trained_to(0.001, interrupted=True)
    list(pets.training.train(1))
    assert (jobs[0].seconds, bool(jobs[0].resumed)) == (60, True)


@pytest.fixture
def nightly(pets, configure, quickly):
    pets.close()
    configure("[training]\nnightly_minutes = 7")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as again:
        yield again


def test_nightly_training_shows_progress_and_yields_to_another_front_end(nightly, monkeypatch):
    def train(job, stop):
        yield TrainingProgress(1, 4, 1.0, "cpu")
        LocalAssistant(nightly.core).sleep.wake()
        assert stop.is_set()
        raise Cancelled

    monkeypatch.setattr(trainer, "train", train)
    *_, shown, report = nightly.sleep.run()
    assert (shown.label, report.pending) == ("Training", 1)


def test_the_journal_says_why_a_night_trained_nothing(nightly, monkeypatch):
    monkeypatch.setattr(trainer, "OTHER_BYTES", 10**15)
    assert only(nightly.sleep.run(), SleepReport).pending == 0
    assert "GB of memory" in nightly.sleep.journal()[0].lines[-1].change.text


def test_a_damaged_adapter_is_left_off_and_reported(assistant, engine, home):
    AdapterStore(assistant.core.memory, TEST_MODEL).add(b"weights" * 1000, [], 100, GOOD)
    assistant.close()
    largest = max((home / "vault/blobs").iterdir(), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-1])
    with LocalAssistant.open(load_settings(), PASSPHRASE) as again:
        say(again, "Hello.")
        assert engine.adapter is None
        assert largest.name in str(again.vault.check())


@pytest.mark.parametrize("name", ["card of adapter 1", "adapter in use", "checkpoint", "last training"])
def test_no_damaged_leftover_stands_in_the_way_of_training(nightly, trained_to, monkeypatch, home, name):
    monkeypatch.setattr(Figures, "failing", None)
    for interrupted in (False, True):
        trained_to(0.001, interrupted)
        list(nightly.training.train(5))
    with nightly.core.memory.vault() as vault:
        (home / "vault/blobs" / vault.blobs[name].file).write_bytes(b"damaged")
    trained_to(0.001)
    assert only(nightly.sleep.run(), SleepReport).pending == 0
    assert only(nightly.training.train(5), TrainReport).adopted > 1
    nightly.training.use(None)


def test_a_sleep_can_still_be_stopped_after_its_training():
    naps = CancelScope()
    with naps.task() as stop:
        with CancelScope(naps).task(stop):
            pass
        naps.stop()
        assert stop.is_set()
    assert not naps


def test_with_too_little_to_learn_from_it_declines(assistant):
    assistant.memory.remember("I keep hens.")
    assert "too little" in only(assistant.training.train(20), TrainReport).outcome


def test_it_refuses_at_once_without_the_memory(pets, monkeypatch):
    monkeypatch.setattr(course.trainer, "OTHER_BYTES", 10**15)
    with pytest.raises(InputError, match="GB of memory"), closing(pets.training.train(20)) as events:
        next(events)


def test_adapters_are_rolled_back_switched_off_and_tied_to_their_model(assistant, engine):
    say(assistant, "Hello.")
    for number in range(1, KEPT + 2):
        AdapterStore(assistant.core.memory, TEST_MODEL).add(bytes([number]), [], 100, GOOD)
    AdapterStore(assistant.core.memory, "smollm2-360m").add(b"other", [], 100, GOOD)
    assert [(one.number, one.in_use) for one in assistant.training.adapters()][-2:] == [(6, True), (7, False)]
    assert len(assistant.training.adapters()) == KEPT
    assert (assistant.training.roll_back(), engine.adapter) == (5, bytes([5]))
    with pytest.raises(InputError, match="fits no other model"):
        assistant.training.use(7)
    assistant.training.use(None)
    assert engine.adapter is None
