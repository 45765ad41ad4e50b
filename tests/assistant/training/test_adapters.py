from contextlib import closing

import pytest
from msgspec.structs import replace

from assistant import InputError, LocalAssistant, TrainReport, load_settings
from assistant.base.cancelling import CancelScope
from assistant.training import course
from assistant.training.adapters import KEPT, AdapterStore
from assistant.training.gate import Figures, f1
from tests.support import PASSPHRASE, TEST_MODEL, only, say

GOOD = Figures(50, (0.4, 0.6), 0.1, (20, 20), 24, (2, 9), 10, 20, (0.5, 0.5), 0.1)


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


def test_a_damaged_adapter_is_left_off_and_reported(assistant, engine, home):
    AdapterStore(assistant.core.memory, TEST_MODEL).add(b"weights" * 1000, [], 100, GOOD)
    assistant.close()
    largest = max((home / "vault/blobs").iterdir(), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-1])
    with LocalAssistant.open(load_settings(), PASSPHRASE) as again:
        say(again, "Hello.")
        assert engine.adapter is None
        assert largest.name in str(again.vault.check())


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
