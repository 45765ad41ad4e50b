"""Prompts with worked examples for the steps of sleep, and the tidying of the model's answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from assistant.language.voice import turned_back
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn

_BULLET = re.compile(r"^[-*•] +")
_CURRENCY = re.compile("[$£€]")


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They are the same for every input, so the model reads them once."""

    name: str
    instructions: str
    examples: Sequence[tuple[str, str]]
    grammar: str | None = None

    def complete(self, model: ChatModel, text: str, max_tokens: int, stop: Event | None = None) -> list[str]:
        """Returns the lines of the model's answer, or no lines if the answer was cut off."""
        turns = [Turn("system", self.instructions)]
        for given, answer in self.examples:
            turns += [Turn("user", given), Turn("assistant", answer)]
        turns.append(Turn("user", text))
        room = min(max_tokens, model.profile.background_tokens - model.prompt_length(turns))
        if room <= 0:
            return []
        stream = model.stream(turns, Lane(self.name, Priority.BACKGROUND), room, stop=stop, grammar=self.grammar)
        answer, is_whole = collected(stream)
        return [line.strip() for line in answer.split("\n") if line.strip()] if is_whole else []


def tidied(line: str, source: str) -> str:
    """Removes the model's habits from a line: calling the writer "you", setting bullets and guessing a currency."""
    line = turned_back(_BULLET.sub("", line))
    line = _CURRENCY.sub(lambda found: found[0] if found[0] in source else "", line)
    return line[:1].upper() + line[1:]
