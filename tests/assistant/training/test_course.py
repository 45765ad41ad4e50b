"""Training from start to end, with random weights in place of the trainer's."""

from functools import cache
from threading import Event

import pytest

from assistant import ForgetRequest, LocalAssistant, SleepReport, TrainReport, load_settings
from assistant.training import course, general
from assistant.training.course import Course
from assistant.training.gate import Figures
from assistant.training.nightly import is_due
from models.engine import Engine
from models.errors import Cancelled
from models.lora import trainer, worker
from models.lora.job import TrainingProgress
from tests.adapters import checkpoint_in, random_adapter
from tests.support import PASSPHRASE, ScriptedModel, files_holding, only

pytestmark = pytest.mark.slow


@cache
def random_weights(store, spread):
    return worker.weights_of(random_adapter(store, spread)[0])


@pytest.fixture
def quickly(monkeypatch, store):
    """The model that sits the exam is scripted, unless a test puts the real one back."""
    checkpoint_in(store)
    monkeypatch.setattr(course, "Engine", lambda *given: ScriptedModel())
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


def test_a_harmful_adapter_is_refused(pets, trained_to, engine, monkeypatch):
    monkeypatch.setattr(course, "Engine", Engine)
    trained_to(1.0)
    report = only(pets.training.train(5), TrainReport)
    assert (report.adopted, pets.training.adapters(), engine.adapter) == (None, [], None)
    assert report.figures.general[1] < report.figures.general[0]
    assert pets.sleep.journal()[0].lines[-1].change.text == report.outcome
    assert str(report.figures) in report.outcome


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
