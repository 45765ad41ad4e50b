"""The conversation that every contender plays, and what is measured of each turn."""

import re
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.harness import LIVES, read_life

CONTEXT_TOKENS, REPLY_TOKENS = 4096, 40
OPENING, ENDING = slice(0, 5), slice(15, 20)


class ScriptedTurn(Struct, frozen=True):
    text: str
    reply: str  # what goes into the history, whatever the model wrote
    expect: str | None = None


class _Script(Struct):
    life: str
    requests: list[str]
    turns: list[ScriptedTurn]


class Wait(Struct, frozen=True):
    """Times are in seconds from Enter."""

    turn: ScriptedTurn
    first_word: float
    last_word: float
    tokens_read: int | None
    tokens_per_second: float | None
    answer: str

    @property
    def is_right(self) -> bool:
        return bool(self.turn.expect and re.search(self.turn.expect, self.answer, re.IGNORECASE | re.DOTALL))


_script = msgspec.toml.decode(Path(__file__).with_name("script.toml").read_bytes(), type=_Script)
TURNS = _script.turns
REQUESTS = [ScriptedTurn(text, reply="") for text in _script.requests]
ABOUT_THE_PAST = [turn for turn in TURNS if turn.expect]
LIFE = read_life(LIVES / _script.life)
ASKED_AT = datetime.fromisoformat(LIFE["asked_at"]).astimezone()


def writing_speed(moments: list[float]) -> float | None:
    """From the moments at which a reply's tokens arrived. A short reply says too little."""
    return (len(moments) - 1) / (moments[-1] - moments[0]) if len(moments) >= REPLY_TOKENS // 2 else None
