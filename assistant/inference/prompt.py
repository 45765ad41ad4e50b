"""A prompt with worked examples, for one small job of the chat model's."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from assistant.language.sentences import sentences
from models.chat_model import ChatModel, collected
from models.lanes import Lane, Priority
from models.turns import Turn

Examples = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Prompt:
    """Instructions and worked examples. They are the same for every input, so the model reads them once."""

    name: str
    instructions: str
    examples: Examples
    grammar: str | None = None
    priority: Priority = Priority.BACKGROUND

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
        stream = model.stream(turns, Lane(self.name, self.priority), room, stop=stop, grammar=self.grammar)
        answer, is_whole = collected(stream)
        if not is_whole:
            finished = answer.rpartition("\n")[0] or " ".join(sentences(answer)[:-1])
            answer = finished if partly else ""
        return [line.strip() for line in answer.split("\n") if line.strip()]
