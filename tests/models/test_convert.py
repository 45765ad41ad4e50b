"""The converted model against its source, run by transformers."""

from contextlib import closing

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from models.catalogue import CHAT_MODELS
from models.context import Context
from models.convert import convert, quantize
from models.download import download
from models.hardware import HardwareSettings
from models.turns import Turn
from models.weights import Weights
from tests.support import TEST_MODEL

pytestmark = pytest.mark.slow

TURNS = [
    Turn("system", "You are a patient teacher."),
    Turn("user", "Why does bread rise? It took 125 minutes at 28°C,  in my café's kitchen."),
    Turn("assistant", "Yeast eats the sugar in the dough and gives off carbon dioxide, which the gluten traps."),
    Turn("user", "Now write a Python function:\n\ndef add(a, b):\n    return a + b"),
]


@pytest.fixture(scope="module")
def checkpoint(store):
    folder = store.folder / f"{TEST_MODEL}.safetensors"
    list(download(CHAT_MODELS[TEST_MODEL].safetensors, folder))
    return folder


@pytest.fixture(scope="module")
def converted(checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("converted")
    list(convert(checkpoint, folder / "F16.gguf"))
    quantize(folder / "F16.gguf", folder / "Q8_0.gguf", "Q8_0")
    yield folder
    for file in folder.iterdir():
        file.unlink()


@pytest.mark.parametrize(("precision", "least_agreement"), [("F16", 0.98), ("Q8_0", 0.9)])
def test_it_chooses_the_same_next_tokens(checkpoint, converted, precision, least_agreement):
    messages = [{"role": role, "content": text} for role, text in TURNS]
    tokens = AutoTokenizer.from_pretrained(checkpoint).apply_chat_template(messages, add_generation_prompt=True)
    tokens = tokens["input_ids"]
    with torch.no_grad():
        source = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.float32)
        expected = source(torch.tensor([tokens])).logits[0].argmax(-1).tolist()

    weights = Weights(converted / f"{precision}.gguf", HardwareSettings())
    with closing(weights), closing(Context(weights, 256)) as context:
        assert context.vocabulary.chat_template().tokens(TURNS) == tokens
        agreed = 0
        for length, choice in enumerate(expected, 1):
            context.read(tokens[:length])
            agreed += context.logits().argmax() == choice
    assert agreed / len(expected) >= least_agreement
