"""Dormouse, through the calls that the app makes."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from unittest.mock import patch

from msgspec.structs import replace

from assistant import Assistant, LocalAssistant, Progress, Question, Words, load_settings
from assistant.chat.writer import Writer
from benchmarks.harness import PASSPHRASE
from benchmarks.speed.script import (
    ABOUT_THE_PAST,
    ASKED_AT,
    CONTEXT_TOKENS,
    ENDING,
    REPLY_TOKENS,
    REQUESTS,
    TURNS,
    ScriptedTurn,
    Wait,
    writing_speed,
)

DORMOUSE = [sys.executable, "-c", "from tui.commands import main; main()"]
KEY_SECONDS = 60 / (40 * 5)  # 40 words a minute, of five characters each
READING_SECONDS, ASLEEP_SECONDS = 4, 6
CONVERSATION = "benchmark"


def pasted() -> Iterator[Wait]:
    with _opened() as assistant:
        yield from _play(assistant, TURNS, lambda turn: None)


def typed_ending() -> Iterator[Wait]:
    """The last turns as a new conversation, which tells a long chat's cost from that of its harder questions."""
    return typed(TURNS[ENDING])


def requests() -> Iterator[Wait]:
    return typed(REQUESTS)


def typed(turns: list[ScriptedTurn] = TURNS) -> Iterator[Wait]:
    def type_out(turn: ScriptedTurn) -> None:
        time.sleep(READING_SECONDS)
        for length in range(1, len(turn.text) + 1):
            assistant.chat.anticipate(_question(turn.text[:length]))
            time.sleep(KEY_SECONDS)

    with _opened() as assistant:
        yield from _play(assistant, turns, type_out)


def woken() -> Iterator[Wait]:
    """Pasted, with each question about the past interrupting a sleep. It ends with a full context, for the memory."""

    def fall_asleep(turn: ScriptedTurn) -> None:
        if turn.expect:
            Thread(target=list, args=[assistant.sleep.run()]).start()
            time.sleep(ASLEEP_SECONDS)

    with _opened() as assistant:
        yield from _play(assistant, TURNS, fall_asleep)
        list(assistant.chat.ask(_question(" ".join(turn.reply for turn in TURNS))))
        list(assistant.sleep.run(minutes=0.3))


def one_off() -> Iterator[Wait]:
    """Through the command, whose first line is not counted, since it waits for the models to load."""
    command = [*DORMOUSE, "ask", "--batch", "--json", "--brief", "--no-save"]
    variables = os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=variables) as process:

        def answer(text: str) -> str:
            assert process.stdin and process.stdout  # noqa: PT018
            print(json.dumps({"text": text, "at": ASKED_AT.isoformat()}), file=process.stdin, flush=True)
            return str(json.loads(process.stdout.readline())["answer"])

        answer("What is my husband called?")
        for turn in ABOUT_THE_PAST:
            entered = time.perf_counter()
            reply, seconds = answer(turn.text), time.perf_counter() - entered
            yield Wait(turn, seconds, seconds, None, None, reply)


@contextmanager
def _opened() -> Iterator[Assistant]:
    settings = load_settings()
    chat = replace(settings.chat, context_tokens=CONTEXT_TOKENS, reply_tokens=REPLY_TOKENS, temperature=0)
    with LocalAssistant.open(replace(settings, chat=chat), PASSPHRASE) as assistant:
        assistant.chat.warm_up()
        yield assistant


def _play(
    assistant: Assistant, turns: list[ScriptedTurn], before_enter: Callable[[ScriptedTurn], None]
) -> Iterator[Wait]:
    for turn in turns:
        assistant.chat.enter(CONVERSATION)  # the model reads the scripted reply, which it would know had it written it
        before_enter(turn)
        with patch.object(Writer, "text", turn.reply):
            yield _answer(assistant, turn)


def _answer(assistant: Assistant, turn: ScriptedTurn) -> Wait:
    entered = time.perf_counter()
    events = [(time.perf_counter() - entered, event) for event in assistant.chat.ask(_question(turn.text))]
    words = [(moment, event.text) for moment, event in events if isinstance(event, Words)]
    moments = [moment for moment, text in words if text]
    read = max((event.total or 0 for _, event in events if isinstance(event, Progress)), default=0)
    speed = None if turn.expect else writing_speed(moments)  # a checked reply arrives in larger pieces
    return Wait(turn, moments[0], moments[-1], read, speed, "".join(text for _, text in words))


def _question(text: str) -> Question:
    return Question(text, CONVERSATION, ASKED_AT)
