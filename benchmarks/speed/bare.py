"""llama-cpp-python by itself: the usual recipe for memory, and the floor that has none."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any
from unittest.mock import patch

from llama_cpp import Llama
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from assistant import ModelSetup, load_settings
from assistant.chat.prompt import BRIEF, INSTRUCTIONS
from assistant.inference.runtime import Runtime
from benchmarks.harness import opened_search
from benchmarks.speed.script import (
    ABOUT_THE_PAST,
    CONTEXT_TOKENS,
    REPLY_TOKENS,
    TURNS,
    ScriptedTurn,
    Wait,
    writing_speed,
)
from models.hardware import physical_cores

MEMORIES = 10
Messages = list[dict[str, str]]


def recipe() -> Iterator[Wait]:
    model, history = loaded_model(), []
    for turn, system in _with_memories(TURNS):
        history.append({"role": "user", "content": turn.text})
        yield _answer(model, turn, system, history)
        history.append({"role": "assistant", "content": turn.reply})


def recipe_one_off() -> Iterator[Wait]:
    model = loaded_model()
    for turn, system in _with_memories(ABOUT_THE_PAST):
        yield _answer(model, turn, system, [{"role": "user", "content": f"{turn.text}\n\n{BRIEF}"}])


def floor() -> Iterator[Wait]:
    model = loaded_model()
    history: Messages = []
    for turn in TURNS:
        warming: Any = [{"role": "system", "content": INSTRUCTIONS}, *history, {"role": "user", "content": ""}]
        model.create_chat_completion(warming, max_tokens=1)
        history.append({"role": "user", "content": turn.text})
        yield _answer(model, turn, lambda: INSTRUCTIONS, history)
        history.append({"role": "assistant", "content": turn.reply})


def loaded_model() -> Llama:
    settings = load_settings()
    threads = settings.hardware.threads or physical_cores()
    path, layers = str(ModelSetup().path(settings.model)), settings.hardware.gpu_layers
    model = Llama(
        path, n_ctx=CONTEXT_TOKENS, n_threads=threads, n_threads_batch=threads, n_gpu_layers=layers, verbose=False
    )
    # Like Dormouse, it answers without reasoning first.
    template = "{%- set enable_thinking = false -%}" + model.metadata["tokenizer.chat_template"]
    end = model.detokenize([model.token_eos()], special=True).decode()
    model.chat_handler = Jinja2ChatFormatter(template, eos_token=end, bos_token="").to_chat_handler()
    model.create_chat_completion([{"role": "system", "content": INSTRUCTIONS}], max_tokens=1)
    return model


def _with_memories(turns: list[ScriptedTurn]) -> Iterator[tuple[ScriptedTurn, Callable[[], str]]]:
    """Each turn, and what makes its system message of the messages whose vectors are nearest."""
    runtime = Runtime(load_settings())
    runtime.embedder.load()
    with opened_search(runtime) as search:
        search.memory.load_index()

        def system(text: str) -> str:
            vector = runtime.embedder.query(text)
            with search.memory.index() as index:
                similarities = index.vectors.similarities(vector, len(index.passages))
                nearest = list(map(index.record_at, (-similarities).argsort()[:MEMORIES]))
            return "\n".join([INSTRUCTIONS, "Memories:", *(f"- {said.at:%Y-%m-%d}: {said.text}" for said in nearest)])

        yield from ((turn, partial(system, turn.text)) for turn in turns)


def _answer(model: Llama, turn: ScriptedTurn, system: Callable[[], str], history: Messages) -> Wait:
    batches, evaluate = [], model.eval

    def count_and_evaluate(tokens: Sequence[int]) -> None:
        batches.append(len(tokens))
        evaluate(tokens)

    with patch.object(model, "eval", count_and_evaluate):
        entered = time.perf_counter()
        messages: Any = [{"role": "system", "content": system()}, *history]
        stream: Any = model.create_chat_completion(messages, max_tokens=REPLY_TOKENS, temperature=0, stream=True)
        deltas = (chunk["choices"][0]["delta"].get("content") for chunk in stream)
        pieces = [(time.perf_counter() - entered, text) for text in deltas if text]
    moments, answer = [moment for moment, _ in pieces], "".join(text for _, text in pieces)
    return Wait(turn, moments[0], moments[-1], batches[0], writing_speed(moments), answer)
