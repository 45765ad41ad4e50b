"""Holds questions that have nothing to do with the user, and gets the model's reply to any prompt."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from threading import Event

from assistant.base.clock import now
from assistant.chat import prompt
from models.engine import Engine
from models.lanes import Lane, Priority
from models.template import Turn

_GENERAL = tomllib.loads(files(__package__).joinpath("general.toml").read_text(encoding="utf-8"))
REHEARSED: list[str] = _GENERAL["rehearsed"]
QUIZ: dict[str, str] = _GENERAL["quiz"]
# An adapter is applied to chat's context alone.
LANE = Lane("trial", Priority.CHAT)


def as_in_chat(text: str) -> list[Turn]:
    """Returns the prompt that chat would build for `text` with nothing recalled."""
    return [Turn("system", prompt.prefix([])), *prompt.greeting(now().date()), Turn("user", text)]


def reply_to(engine: Engine, turns: Sequence[Turn], most_tokens: int, stop: Event) -> tuple[str, bool]:
    """Returns the model's reply, and whether the model ended the reply by itself."""
    pieces = [piece for piece in engine.stream(turns, LANE, most_tokens, stop=stop) if isinstance(piece, str)]
    return "".join(pieces).strip(), len(pieces) < most_tokens
