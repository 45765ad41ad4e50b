"""Prompts with worked examples for the steps of sleep, and the tidying of the model's answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from assistant.language.cues import names
from assistant.language.folding import folded
from assistant.language.sentences import sentences
from assistant.language.voice import turned_back
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn

Examples = Sequence[tuple[str, str]]

_BULLET = re.compile(r"^[-*•] +")
_ADDRESS = re.compile(r"\byour?\b", re.IGNORECASE)
_WORD = re.compile(r"\w+")
# A greeting, or a label such as "Big news:".
_LEAD_IN = re.compile(r"^(?:\w+(?: [a-z]+)?:|(?i:(?:hi|hello|hey)(?: there| dormouse)?),?) (?=(?:I|[Ww]e|[Mm]y)\b)")
_CURRENCY = re.compile("[$£€]")


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They are the same for every input, so the model reads them once."""

    name: str
    instructions: str
    examples: Examples
    grammar: str | None = None

    def complete(
        self,
        model: ChatModel,
        text: str,
        max_tokens: int,
        stop: Event | None = None,
        before: Examples = (),
        partly: bool = False,
    ) -> list[str]:
        """Returns the lines of the model's answer, or none if that was cut off. `before` follow the examples.

        With `partly`, an answer that was cut off gives the lines, or else the sentences, that it had finished.
        """
        turns = [Turn("system", self.instructions)]
        for given, answer in (*self.examples, *before):
            turns += [Turn("user", given), Turn("assistant", answer)]
        turns.append(Turn("user", text))
        room = min(max_tokens, model.profile.background_tokens - model.prompt_length(turns))
        if room <= 0:
            return []
        stream = model.stream(turns, Lane(self.name, Priority.BACKGROUND), room, stop=stop, grammar=self.grammar)
        answer, is_whole = collected(stream)
        if not is_whole:
            finished = answer.rpartition("\n")[0] or " ".join(sentences(answer)[:-1])
            answer = finished if partly else ""
        return [line.strip() for line in answer.split("\n") if line.strip()]


def tidied(line: str, source: str) -> str:
    """Undoes the model's habits: calling the writer "you", setting bullets, guessing a currency, respelling a name."""
    line = _LEAD_IN.sub("", _BULLET.sub("", line))
    line = line if _ADDRESS.search(source) and not _ADDRESS.match(line) else turned_back(line)
    line = _CURRENCY.sub(lambda found: found[0] if found[0] in source else "", line)
    spellings = {folded(word): word for name in names(source) for word in _WORD.findall(name)}
    line = _WORD.sub(lambda found: _respelt(found[0], spellings.get(folded(found[0]))), line)
    return line[:1].upper() + line[1:] + "." * line[-1:].isalnum()


def _respelt(word: str, name: str | None) -> str:
    """A common word may stand in a title too, so only a word that has the name's capital is put right."""
    return name if name and word[0].isupper() and not name.isupper() else word
