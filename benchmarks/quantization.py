"""Quantizations against the source model, and batch sizes: python -m benchmarks.quantization CHECKPOINT FOLDER

CHECKPOINT is a folder of safetensors. The GGUF files are made in FOLDER, unless they are there.
"""

import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import log_softmax
from transformers import AutoModelForCausalLM, AutoTokenizer

from assistant.chat.prompt import INSTRUCTIONS
from benchmarks.speed.script import TURNS
from models.context import Context
from models.convert import convert, quantize
from models.hardware import HardwareSettings
from models.weights import Weights

QUANTIZATIONS = ("Q8_0", "Q4_K_M", "Q4_0")
BATCHES = (16, 32, 64, 128)
COMPARED, READ, CONTEXT = 400, 128, 1024


def conversation(checkpoint: Path) -> list[int]:
    messages = [{"role": "system", "content": INSTRUCTIONS}]
    for turn in TURNS:
        messages += [{"role": "user", "content": turn.text}, {"role": "assistant", "content": turn.reply}]
    tokenizer: Any = AutoTokenizer.from_pretrained(checkpoint)
    return list(tokenizer.apply_chat_template(messages, enable_thinking=False)["input_ids"][: READ + COMPARED])


def source_scores(checkpoint: Path, tokens: list[int]) -> NDArray[np.float32]:
    with torch.no_grad():
        model = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.bfloat16)
        return np.asarray(model(torch.tensor([tokens])).logits[0, READ:].float())


def reading_speed(weights: Weights, tokens: list[int], batch: int) -> float:
    with patch("models.context.CPU_CHUNK", batch), closing(Context(weights, CONTEXT)) as context:
        context.read(tokens[-2:])  # the first run sets up buffers
        began = time.perf_counter()
        context.read(tokens[:READ])
        return READ / (time.perf_counter() - began)


def compared(weights: Weights, tokens: list[int], expected: NDArray[np.float32]) -> list[str]:
    """Returns the writing speed, how often the likeliest token is the source's, and the mean KL divergence."""
    seconds, scores = [], []
    with closing(Context(weights, CONTEXT)) as context:
        for length in range(READ + 1, len(tokens) + 1):
            began = time.perf_counter()
            context.read(tokens[:length])
            seconds.append(time.perf_counter() - began)
            scores.append(context.logits())
    ours, theirs = log_softmax(np.array(scores), axis=1), log_softmax(expected, axis=1)
    agreement = np.mean(ours.argmax(axis=1) == theirs.argmax(axis=1))
    divergence = (np.exp(theirs) * (theirs - ours)).sum(axis=1).mean()
    return [f"{1 / median(seconds):.1f}", f"{agreement:.3f}", f"{divergence:.3f}"]


def main() -> None:
    checkpoint, folder = map(Path, sys.argv[1:])
    if not (whole := folder / "f16.gguf").exists():
        list(convert(checkpoint, whole))
    tokens = conversation(checkpoint)
    expected = source_scores(checkpoint, tokens)
    columns = ["", "GB", *(f"Reads {batch} at once" for batch in BATCHES), "Writes", "Same token", "Divergence"]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for name in QUANTIZATIONS:
        if not (file := folder / f"{name}.gguf").exists():
            quantize(whole, file, name)
        with closing(Weights(file, HardwareSettings())) as weights:
            speeds = [f"{reading_speed(weights, tokens, batch):.1f}" for batch in BATCHES]
            cells = [name, f"{file.stat().st_size / 1e9:.1f}", *speeds, *compared(weights, tokens, expected)]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
