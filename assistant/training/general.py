"""Holds questions that have nothing to do with the user, and gets the model's reply to any prompt."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from threading import Event

from assistant.base.clock import now
from assistant.chat import prompt
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn

_GENERAL = tomllib.loads(files(__package__).joinpath("general.toml").read_text(encoding="utf-8"))
REHEARSED: list[str] = _GENERAL["rehearsed"]
QUIZ: dict[str, str] = _GENERAL["quiz"]
# An adapter is applied to chat's context alone.
LANE = Lane("trial", Priority.CHAT)


def as_in_chat(text: str) -> list[Turn]:
    """Returns the prompt that chat would build for `text` with nothing recalled."""
    return [Turn("system", prompt.prefix([])), *prompt.greeting(now().date()), Turn("user", text)]


def reply_to(model: ChatModel, turns: Sequence[Turn], most_tokens: int, stop: Event) -> tuple[str, bool]:
    """Returns the model's reply, and whether the model ended the reply by itself."""
    return collected(model.stream(turns, LANE, most_tokens, stop=stop))
