"""The training process. It reads a job from standard input, and writes its steps to standard output."""

import copy
import itertools
import os
import random
import sys
import textwrap
import time
from collections.abc import Iterator
from typing import Any

import safetensors.torch
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from transformers import AutoModelForCausalLM

from models.lora.job import ALPHA, RANK, Drill, Failure, Job, TrainingProgress, received, send
from models.privacy import keep_process_private

LEARNING_RATE, WARM_UP_STEPS = 7e-4, 8
DRILLS_IN_A_STEP, MOST_EPOCHS = 4, 3
# An answer counts by its tokens, or the model learns to end early. A long one must not drown the rest.
LONGEST_WEIGHED = 16
SECONDS_BETWEEN_CHECKPOINTS = 60
PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]


def with_adapter(checkpoint: str, weights: bytes | None, device: str, dtype: torch.dtype) -> Any:
    """The lowest quarter of the layers is left alone, so that no gradient has to pass through it."""
    attention = "eager" if device == "cpu" else "sdpa"  # on short prompts, the faster
    base = AutoModelForCausalLM.from_pretrained(
        checkpoint, dtype=dtype, attn_implementation=attention, local_files_only=True
    )
    layers = base.config.num_hidden_layers
    upper = list(range(layers // 4, layers))
    model = get_peft_model(
        base, LoraConfig(r=RANK, lora_alpha=ALPHA, target_modules=PROJECTIONS, layers_to_transform=upper)
    )
    if weights:
        set_peft_model_state_dict(model, safetensors.torch.load(weights))
    return model.to(device)


def weights_of(model: Any) -> bytes:
    state = get_peft_model_state_dict(model, save_embedding_layers=False)
    return safetensors.torch.save({name: tensor.float().cpu() for name, tensor in state.items()})


def train(job: Job) -> Iterator[TrainingProgress]:
    torch.manual_seed(0)
    torch.set_num_threads(job.threads)
    device, dtype = _best_device()
    model = with_adapter(job.checkpoint, job.resumed, device, dtype)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, LEARNING_RATE, weight_decay=0)
    chance = random.Random(job.resumed)
    queue = (drill for _ in range(MOST_EPOCHS) for drill in chance.sample(job.drills, len(job.drills)))
    started, done, saved_at = time.monotonic(), 0, 0.0
    for number in itertools.count(1):
        began = time.monotonic() - started
        share = max(began / job.seconds, done / (MOST_EPOCHS * len(job.drills)))
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(number / WARM_UP_STEPS, 1) * (1 - share)
        drills = list(itertools.islice(queue, DRILLS_IN_A_STEP))
        with torch.autocast(device, dtype, enabled=dtype != torch.float32), disable_input_dtype_casting(model):
            loss = _learn(model, drills, device)
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        done, seconds = done + len(drills), time.monotonic() - started
        last = done == MOST_EPOCHS * len(job.drills) or 2 * seconds - began > job.seconds
        if saving := last or seconds - saved_at > SECONDS_BETWEEN_CHECKPOINTS:
            saved_at = seconds
        yield TrainingProgress(seconds, done, loss, device, weights_of(model) if saving else None, last)
        if last:
            return


def _learn(model: Any, drills: list[Drill], device: str) -> float:
    """Their common opening, a third of each, is read once and takes no gradient."""
    opening = os.path.commonprefix([drill.prompt[:-1] for drill in drills])  # noqa: RUF071 (not paths)
    with torch.no_grad():
        read = model(input_ids=torch.tensor([opening], device=device), logits_to_keep=1, use_cache=True).cache
    torch.clear_autocast_cache()  # the weights that it cast carry no gradient
    weights, total = [min(len(drill.answer) + 1, LONGEST_WEIGHED) for drill in drills], 0.0
    for drill, weight in zip(drills, weights, strict=True):
        tokens = torch.tensor([drill.prompt[len(opening) :] + drill.answer], device=device)
        wanted = torch.tensor([*drill.answer, model.config.eos_token_id], device=device)
        logits = model(input_ids=tokens, cache=copy.deepcopy(read), logits_to_keep=len(wanted)).logits[0]
        loss = torch.nn.functional.cross_entropy(logits.float(), wanted) * weight / sum(weights)
        torch.autograd.backward(loss)
        total += loss.item()
    return total


def _best_device() -> tuple[str, torch.dtype]:
    """Where bfloat16 is only emulated, it is slower than float32."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    is_native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return "cpu", torch.bfloat16 if is_native else torch.float32


if __name__ == "__main__":
    keep_process_private()
    steps = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not get among them
    try:
        for step in train(next(received(sys.stdin.buffer, Job))):
            send(steps, step)
    except Exception as error:  # noqa: BLE001 (standard error goes nowhere)
        send(steps, Failure(f"{type(error).__name__}: {textwrap.shorten(str(error), 200)}"))
