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
    ConsentAsked,
    LocalAssistant,
    Message,
    Question,
    ToolServer,
    create_vault,
    has_vault,
    load_settings,
    new_id,
)
from assistant.base.settings import Aid
from assistant.learning.environment import Environment
from assistant.learning.guidance import Guidance
from assistant.learning.guide import Guide
from assistant.tools.calls import Outcome, ToolContext
from assistant.tools.registry import is_for_a_server, is_for_tools
from assistant.tools.servers.running import ServerTool
from assistant.tools.servers.steps import Step
from benchmarks.harness import PASSPHRASE
from benchmarks.stream.meter import metered
from benchmarks.stream.server_streams import server_for
from benchmarks.stream.task import Task

METHODS: dict[str, tuple[Aid, ...]] = {
    "none": (),
    "reasoning": (),
    "recent": ("examples",),
    "exprag": ("examples",),
    "templates": ("templates", "lessons"),
    "skills": ("examples", "skills"),
    "everything": ("examples", "templates", "lessons", "skills"),
}
Stage = Literal["teaching", "learning", "sleep", "taught", "final"]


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


def moves_of(streams: Mapping[str, Sequence[Task]], order: str, quick: bool = False) -> Iterator[Move]:
    """Shuffling mixes the streams and keeps each in its own order, so that a change halfway stays one.

    If `quick`, a task is taught without being asked first.
    """

    def part(name: str, split: str, stage: Stage) -> list[Move]:
        tasks = (task for task in streams[name] if task.split == split)
        return [
            Move("teaching" if quick and split == "teach" and not task.feedback else stage, name, task)
            for task in tasks
        ]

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
    settings = replace(settings, learning=replace(settings.learning, use=METHODS[method], experiences=budget))
    with ExitStack() as stack, log.open("ab", buffering=0) as file:
        meter = stack.enter_context(metered(folder.parents[1] / "answers", settings.model))
        if method == "recent":
            stack.enter_context(patch.object(Environment, "nearest", _newest_first))
        if method == "reasoning":
            stack.enter_context(
                patch.object(Guide, "for_task", lambda *_: Guidance(is_sure=True, is_taught=True, reasons=True))
            )
        assistant = stack.enter_context(LocalAssistant.open(settings, PASSPHRASE))
        for move in moves[len(results) :]:
            meter.tokens = 0
            reply, right = _take(assistant, move, method)
            results.append(Result(move.stage, move.stream, right, meter.tokens, reply))
            file.write(msgspec.json.encode(results[-1]) + b"\n")
            print(f"{folder.name} {len(results)}/{len(moves)} {move.stage} {right} {reply[:70]!r}", file=sys.stderr)
    return results


def _take(assistant: Assistant, move: Move, method: str) -> tuple[str, bool]:
    """Returns the answer, and whether it was right."""
    remembers = bool(METHODS[method])
    if not (task := move.task):
        list(assistant.sleep.run() if remembers else ())
        return "", False
    if on_a_server := is_for_a_server(task.environment):
        _register(assistant, server_for(task.environment))
    learns, in_chat = remembers and task.split == "teach", task.feedback is not None
    question = Question(
        task.task,
        new_id(),
        save=(is_for_tools(task.environment) and not on_a_server) or (learns and in_chat),
        use_memory=method != "none",
        brief=not in_chat,
        greedy=True,
        environment=None if in_chat else task.environment,
        can_consent=True,
    )
    answer, is_right = "", False
    if move.stage != "teaching":
        reply, changes = _reply(assistant, question)
        answer = "\n".join([*reply.calls, reply.text] if on_a_server else reply.calls) or reply.text
        is_right = task.is_answered_by(reply.text if on_a_server else answer, changes)
        if learns and in_chat and is_right:
            assistant.learning.rate(reply.id, good=True)
        elif learns and in_chat:
            _reply(assistant, replace(question, text=task.feedback))
    if learns and not in_chat:
        assistant.learning.teach_lines(msgspec.json.encode(task).decode())
        list(assistant.imports.index())
    return answer, is_right


def _register(assistant: Assistant, server: ToolServer) -> None:
    if all(each.name != server.name for each in assistant.tools.listed()):
        assistant.tools.add(server)


def _reply(assistant: Assistant, question: Question) -> tuple[Message, list[str]]:
    """Says yes to every call. Also returns the calls by which a server changed something."""
    changes, call = [], ServerTool.call

    def noting(tool: ServerTool, context: ToolContext, arguments: dict[str, Any]) -> Outcome:
        outcome = call(tool, context, arguments)
        changes.extend([Step(tool.name, arguments).call] * tool.changes)
        return outcome

    with patch.object(ServerTool, "call", noting):
        for event in assistant.chat.ask(question):
            if isinstance(event, ConsentAsked):
                assistant.chat.consent(event.id, "once")
            elif isinstance(event, Answered):
                reply = event.reply
    return reply, changes


def _newest_first(environment: Environment, vector: object) -> list[tuple[float, Any]]:
    return [(1.0, case) for case in reversed(environment.cases)]
