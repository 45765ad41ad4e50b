"""The converted model against its source, run by transformers."""

import json
from contextlib import closing

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, SmolLM3Config, SmolLM3ForCausalLM

from models.context import Context
from models.convert import convert, quantize
from models.hardware import HardwareSettings
from models.lora import worker
from models.lora.gguf_form import as_gguf
from models.turns import Turn
from models.weights import Weights

pytestmark = pytest.mark.slow

TURNS = [
    Turn("system", "You are a patient teacher."),
    Turn("user", "Why does bread rise? It took 125 minutes at 28°C,  in my café's kitchen."),
    Turn("assistant", "Yeast eats the sugar in the dough and gives off carbon dioxide, which the gluten traps."),
    Turn("user", "Now write a Python function:\n\ndef add(a, b):\n    return a + b"),
]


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


def test_a_smollm3_in_several_shards_computes_what_its_source_does_with_and_without_an_adapter(checkpoint, tmp_path):
    """The weights are random. `benchmarks.quantization` compares the real model, which is too large for a test."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    tokenizer.add_tokens(["<think>", "</think>"])
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = SmolLM3Config(
        **sizes,
        num_hidden_layers=4,
        vocab_size=len(tokenizer),
        initializer_range=0.2,
        bos_token_id=1,
        eos_token_id=2,
        pad_token_id=2,
    )
    source = SmolLM3ForCausalLM(config).eval()
    source.save_pretrained(tmp_path, max_shard_size="1MB")
    tokenizer.save_pretrained(tmp_path)
    # The published checkpoint has this at the top level.
    saved = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(saved | saved["rope_parameters"]))
    assert len(list(tmp_path.glob("*.safetensors"))) > 1

    list(convert(tmp_path, tmp_path / "tiny.gguf"))
    tokens = tokenizer("<think>Why does the bread rise in a warm kitchen?</think>")["input_ids"]
    with (
        closing(Weights(tmp_path / "tiny.gguf", HardwareSettings())) as weights,
        closing(Context(weights, 256)) as context,
    ):
        assert context.vocabulary.piece(tokens[0]) == b"<think>"
        context.read(tokens)
        with torch.no_grad():
            assert context.logits() == pytest.approx(source(torch.tensor([tokens])).logits[0, -1].numpy(), abs=0.05)

        tuned = worker.with_adapter(str(tmp_path), None, "cpu", torch.float32).eval()
        for name, parameter in tuned.named_parameters():
            if "lora_B" in name:
                torch.nn.init.normal_(parameter, std=0.1)
        weights.adapt(as_gguf(worker.weights_of(tuned), tmp_path), context.adapt)
        context.read(tokens)
        with torch.no_grad():
            assert context.logits() == pytest.approx(tuned(torch.tensor([tokens])).logits[0, -1].numpy(), abs=0.05)
