"""One method on some streams in one order. Each step is logged beside its vault, so a later run goes on from there."""

import os
import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unittest.mock import patch

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from assistant import (
    Answered,
    Assistant,
    LocalAssistant,
    Message,
    Question,
    create_vault,
    has_vault,
    load_settings,
    new_id,
)
from assistant.base.settings import Aid
from assistant.learning.environment import Environment
from assistant.tools.registry import is_for_tools
from benchmarks.harness import PASSPHRASE
from benchmarks.stream.streams import Task
from models.engine import Engine

METHODS: dict[str, tuple[Aid, ...]] = {
    "none": (),
    "recent": ("examples",),
    "exprag": ("examples",),
    "templates": ("templates", "lessons"),
    "skills": ("examples", "skills"),
    "everything": ("examples", "templates", "lessons", "skills"),
}
REPLY_TOKENS = 40
Stage = Literal["learning", "sleep", "taught", "final"]


class Move(NamedTuple):
    stage: Stage
    stream: str = ""
    task: Task | None = None


class Result(Struct, frozen=True):
    stage: Stage
    stream: str
    right: bool
    tokens: int  # in prompts and replies, whether or not the model had read them before
    reply: str


def moves_of(streams: Mapping[str, Sequence[Task]], order: str) -> Iterator[Move]:
    """Shuffling mixes the streams and keeps each in its own order, so that a change halfway stays one."""

    def part(name: str, split: str, stage: Stage) -> list[Move]:
        return [Move(stage, name, task) for task in streams[name] if task.split == split]

    if order == "grouped":
        for name in streams:
            yield from (*part(name, "teach", "learning"), Move("sleep"), *part(name, "test", "taught"))
        yield from (move for name in list(streams)[:-1] for move in part(name, "test", "final"))
        return
    waiting = {name: part(name, "teach", "learning") for name in streams}
    turns = [name for name, moves in waiting.items() for _ in moves]
    random.Random(0).shuffle(turns)
    yield from (*(waiting[name].pop(0) for name in turns), Move("sleep"))
    yield from (move for name in streams for move in part(name, "test", "final"))


def play(folder: Path, method: str, moves: Sequence[Move], budget: int) -> list[Result]:
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "results.jsonl"
    log.touch()
    results = msgspec.json.Decoder(Result).decode_lines(log.read_bytes())
    if len(results) == len(moves):
        return results
    os.environ["DORMOUSE_HOME"] = str(folder)
    if not has_vault():
        create_vault(PASSPHRASE)
    settings = load_settings()
    learning = replace(settings.learning, use=METHODS[method], experiences=budget)
    settings = replace(settings, learning=learning, chat=replace(settings.chat, reply_tokens=REPLY_TOKENS))
    with ExitStack() as stack, log.open("ab", buffering=0) as file:
        meter = _Meter()
        stack.enter_context(patch.object(Engine, "stream", lambda *given, **named: meter.stream(*given, **named)))
        if method == "recent":
            stack.enter_context(patch.object(Environment, "nearest", _newest_first))
        assistant = stack.enter_context(LocalAssistant.open(settings, PASSPHRASE))
        for move in moves[len(results) :]:
            meter.tokens = 0
            reply = _take(assistant, move, remembers=method != "none")
            right = bool(move.task and move.task.is_answered_by(reply))
            results.append(Result(move.stage, move.stream, right, meter.tokens, reply))
            file.write(msgspec.json.encode(results[-1]) + b"\n")
            print(f"{folder.name} {len(results)}/{len(moves)} {move.stage} {right} {reply[:70]!r}", file=sys.stderr)
    return results


def _take(assistant: Assistant, move: Move, remembers: bool) -> str:
    if not (task := move.task):
        list(assistant.sleep.run() if remembers else ())
        return ""
    learns, in_chat = remembers and move.stage == "learning", task.feedback is not None
    question = Question(
        task.task,
        new_id(),
        save=is_for_tools(task.environment) or (learns and in_chat),
        use_memory=remembers,
        brief=not in_chat,
        greedy=True,
        environment=None if in_chat else task.environment,
    )
    reply = _reply(assistant, question)
    answer = "\n".join(reply.calls) or reply.text
    if learns and not in_chat:
        assistant.learning.teach_lines(msgspec.json.encode(task).decode())
        list(assistant.imports.index())
    elif learns and task.is_answered_by(answer):
        assistant.learning.rate(reply.id, good=True)
    elif learns:
        _reply(assistant, replace(question, text=task.feedback))
    return answer


def _reply(assistant: Assistant, question: Question) -> Message:
    [reply] = (event.reply for event in assistant.chat.ask(question) if isinstance(event, Answered))
    return reply


def _newest_first(environment: Environment, vector: object) -> list[tuple[float, Any]]:
    return [(1.0, case) for case in reversed(environment.cases)]


class _Meter:
    def __init__(self) -> None:
        self.tokens = 0
        self._stream = Engine.stream

    def stream(self, engine: Engine, turns: Any, *given: Any, **named: Any) -> Iterator[Any]:
        self.tokens += engine.prompt_length(turns)
        for item in self._stream(engine, turns, *given, **named):
            self.tokens += isinstance(item, str)
            yield item
