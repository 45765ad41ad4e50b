from contextlib import closing
from threading import Event

import numpy as np
import pytest
import torch
from filelock import FileLock

from models.context import Context
from models.engine import Engine
from models.errors import Cancelled, ModelError
from models.hardware import HardwareSettings
from models.lanes import Lane, Priority
from models.lora import trainer
from models.lora.gguf_form import as_gguf
from models.lora.job import Drill, Job
from models.profile import ModelProfile
from models.store import ModelStore
from models.turns import Turn
from models.weights import Weights
from tests.adapters import checkpoint_in, random_adapter
from tests.support import TEST_MODEL

pytestmark = pytest.mark.slow

ASKED = [Turn("user", "What is the password?")]
CHAT, SLEEP = Lane("chat", Priority.CHAT), Lane("sleep", Priority.BACKGROUND)


def reply(engine, lane=CHAT):
    return "".join(piece for piece in engine.stream(ASKED, lane, 8) if isinstance(piece, str))


@pytest.fixture
def real_engine(store):
    with closing(Engine(store.path(TEST_MODEL), ModelProfile(context_tokens=1024), HardwareSettings())) as engine:
        yield engine


@pytest.mark.parametrize(
    "projections", [("q_proj", "k_proj"), ("v_proj", "o_proj", "gate_proj", "up_proj", "down_proj")]
)
def test_the_gguf_moves_the_output_as_peft_does(store, real_engine, projections):
    tokens, _ = real_engine.tokens(ASKED, "")
    model, adapter = random_adapter(store, 0.15 if "q_proj" in projections else 0.06, projections)
    with torch.no_grad():
        adapted = model(torch.tensor([tokens])).logits[0, -1]
        with model.disable_adapter():
            by_peft = (adapted - model(torch.tensor([tokens])).logits[0, -1]).numpy()
    with (
        closing(Weights(store.path(TEST_MODEL), HardwareSettings())) as weights,
        closing(Context(weights, 256)) as context,
    ):
        context.read(tokens)
        before = context.logits()
        weights.adapt(adapter, context.adapt)
        context.read(tokens)
        by_llama = context.logits() - before
    assert by_peft.std() > 0.3
    assert np.corrcoef(by_peft, by_llama)[0, 1] > 0.95
    assert by_llama.std() / by_peft.std() == pytest.approx(1, abs=0.1)


def test_what_is_trained_reaches_chat_alone_and_can_be_taken_off(store, real_engine):
    plain, folder = reply(real_engine), checkpoint_in(store)
    *_, last = trainer.train(Job(str(folder), [Drill(*real_engine.tokens(ASKED, "Marzipan"))] * 20, 600, 2), Event())
    real_engine.adapt(as_gguf(last.weights, folder))
    assert (reply(real_engine), reply(real_engine, SLEEP)) == ("Marzipan", plain)
    real_engine.adapt(None)
    assert reply(real_engine) == plain
    with pytest.raises(ModelError, match="cannot apply"):
        real_engine.adapt(b"not an adapter")


def test_training_can_be_stopped(store):
    (stop := Event()).set()
    with pytest.raises(Cancelled):
        list(trainer.train(Job(str(checkpoint_in(store)), [Drill([1], [2])], 600, 1), stop))


def test_a_failure_of_training_names_its_cause(store):
    with pytest.raises(ModelError, match="IndexError"):
        list(trainer.train(Job(str(checkpoint_in(store)), [Drill([10**6, 1], [2])], 600, 1), Event()))


def test_only_one_process_fetches_a_checkpoint(tmp_path):
    with FileLock(tmp_path / f"{TEST_MODEL}.lock"), pytest.raises(ModelError, match="Another Dormouse"):
        next(ModelStore(tmp_path).fetch_checkpoint(TEST_MODEL))


@pytest.mark.parametrize("model", ["qwen3-4b", "/models/own.gguf"])
def test_a_model_without_safetensors_is_refused_with_the_reason(model):
    with pytest.raises(ModelError, match=r"no safetensors.*smollm2-360m"):
        trainer.source_for(model)
