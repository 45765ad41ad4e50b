"""From turns to tokens, by the model's own chat template."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from jinja2 import TemplateError

from models.errors import ModelUnavailable

# A noncharacter, which Unicode reserves for a program's internal use.
SEAM = "\ufdd0"


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant"]
    text: str


class ChatTemplate:
    """Renders any list of turns with any template, and keeps their text from becoming control tokens.

    Wherever a turn spells a control token, a seam is put inside it, and the prompt is tokenised seam to seam.
    All other text is tokenised together with the template around it, as the model saw it in training.
    """

    def __init__(
        self, source: str, bos: str, eos: str, control_tokens: Collection[str], tokenize: Callable[[str], list[int]]
    ) -> None:
        from llama_cpp.llama_chat_format import Jinja2ChatFormatter

        try:
            self._formatter = Jinja2ChatFormatter(source, eos_token=eos, bos_token=bos)
        except TemplateError as error:
            raise ModelUnavailable(f"This model's chat template cannot be read: {error}") from error
        self._tokenize = tokenize
        spellings = "|".join(re.escape(token) for token in control_tokens if len(token) > 1) or "(?!)"
        self._control_start = re.compile(f"(?={spellings}).", re.DOTALL)
        self._has_system_role = self._accepts_system_role()

    def tokens(self, turns: Sequence[Turn]) -> list[int]:
        """The prompt that asks for the assistant's next turn."""
        return self._tokenize_between_seams(self._render(self._guarded(turns)))

    def opening(self, turns: Sequence[Turn]) -> list[int]:
        """The tokens with which every prompt starts that adds a user's turn to `turns`."""
        one, other = (self.tokens([*turns, Turn("user", text)]) for text in ("A", "?"))
        return one[: shared_length(one, other)]

    def tokens_of_text(self, text: str) -> list[int]:
        return self._tokenize_between_seams(self._defused(text))

    def count(self, text: str) -> int:
        return len(self.tokens_of_text(text))

    def _tokenize_between_seams(self, text: str) -> list[int]:
        return [token for part in text.split(SEAM) for token in self._tokenize(part)]

    def _defused(self, text: str) -> str:
        return self._control_start.sub(rf"\g<0>{SEAM}", text.replace(SEAM, ""))

    def _guarded(self, turns: Sequence[Turn]) -> list[Turn]:
        """Joins neighbours of one role, since many templates insist that the roles alternate."""
        joined: list[Turn] = []
        for role, text in turns:
            if role == "system" and not self._has_system_role:
                role = "user"
            if joined and joined[-1].role == role:
                text = f"{joined.pop().text}\n\n{text}"
            joined.append(Turn(role, text))
        return [Turn(role, self._defused(text)) for role, text in joined]

    def _accepts_system_role(self) -> bool:
        try:
            return "system probe" in self._render([Turn("system", "system probe"), Turn("user", "Hello")])
        except ModelUnavailable:
            return False

    def _render(self, turns: Sequence[Turn]) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        try:
            return self._formatter(messages=messages, enable_thinking=False).prompt  # type: ignore[arg-type]
        except (TemplateError, ValueError) as error:
            raise ModelUnavailable(f"This model's chat template refused the conversation: {error}") from error


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    """How many tokens two prompts have in common at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
