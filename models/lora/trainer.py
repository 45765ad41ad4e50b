"""Runs the training process. Killing it gives the cores and the memory back at once."""

import os
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Thread

from models.catalogue import CHAT_MODELS, Source
from models.errors import Cancelled, ModelError
from models.lora.job import Failure, Job, TrainingProgress, received, send

POLL_SECONDS = 0.05
# Beside the model: torch and the optimiser.
OTHER_BYTES = 1_500_000_000
SWITCHES = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "PYTHONPATH": str(Path(__file__).parents[2])}


def source_for(model: str) -> Source:
    """Raises, with the reason, unless an adapter can be trained for `model` here."""
    if not (source := model in CHAT_MODELS and CHAT_MODELS[model].safetensors):
        able = ", ".join(name for name, entry in CHAT_MODELS.items() if entry.safetensors)
        raise ModelError(f"{model} cannot be trained, since the catalogue has no safetensors of it. These can: {able}.")
    if sys.platform == "win32":
        raise ModelError("Adapters do not work on Windows, where llama.cpp cannot load one without a file on disk.")
    if not find_spec("peft"):
        raise ModelError("Training needs the extra `train`. In Dormouse's environment, run: pip install 'peft==0.22.*'")
    return source


def memory_needed(source: Source) -> int:
    """At most: the weights are published in 16 bits, and most CPUs train in 32, and activations add half to that."""
    return 3 * source.megabytes * 10**6 + OTHER_BYTES


def train(job: Job, stop: Event) -> Generator[TrainingProgress, None, None]:
    command = [sys.executable, "-P", "-m", "models.lora.worker"]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=os.environ | SWITCHES) as process:
        assert process.stdin
        assert process.stdout
        Thread(target=_kill_when_told, args=[process, stop], daemon=True).start()
        try:
            with suppress(BrokenPipeError), process.stdin:
                send(process.stdin, job)
            for step in received(process.stdout, TrainingProgress | Failure):
                if isinstance(step, Failure):
                    raise ModelError(f"Training with the model in {job.checkpoint} failed. {step.cause}")
                yield step
                if step.last:
                    return
            status = process.wait()
        finally:
            process.kill()
    if stop.is_set():
        raise Cancelled
    cause = "It may have run out of memory" if status < 0 else "Check that torch, transformers and peft can be imported"
    raise ModelError(f"The training process ended with status {status}. {cause}.")


def _kill_when_told(process: subprocess.Popen[bytes], stop: Event) -> None:
    while process.poll() is None:
        if stop.wait(POLL_SECONDS):
            process.kill()
            return
