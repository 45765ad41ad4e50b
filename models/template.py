"""From turns to tokens, by the model's own chat template."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from jinja2 import TemplateError

from models.errors import ModelUnavailable
from models.reasoning import CLOSE, OPEN
from models.turns import Turn, alternating

# Noncharacters, which Unicode reserves for a program's internal use.
SEAM, CLOCK = "\ufdd0", "\ufdd2"
_DATE_LINE = re.compile(f"(?m)^[\\w ':]*{CLOCK}\\.?\n")
# A word that the template itself looks for in a turn, such as SmolLM3's "/think".
_SWITCH = re.compile(r"""["'](/\w+)["']""")
_PROBE = [Turn("user", "Hello")]


class ChatTemplate:
    """Renders any list of turns with any template, and keeps their text from becoming control tokens or switches.

    Wherever a turn spells one, a seam is put inside the spelling, and the prompt is tokenised seam to seam. All other
    text is tokenised together with the template around it, as the model saw it in training.
    """

    def __init__(
        self, source: str, bos: str, eos: str, control_tokens: Collection[str], tokenize: Callable[[str], list[int]]
    ) -> None:
        from llama_cpp.llama_chat_format import Jinja2ChatFormatter

        try:
            self._formatter: Any = Jinja2ChatFormatter(source, eos_token=eos, bos_token=bos)
        except TemplateError as error:
            raise ModelUnavailable(f"This model's chat template cannot be read: {error}") from error
        # The wall clock would end the cached prefix at midnight, and contradict the date that the turns give.
        self._formatter.strftime_now = lambda form: CLOCK  # type: ignore[method-assign, assignment]
        self._tokenize = tokenize
        self._guarded = {word for word in (*control_tokens, *_SWITCH.findall(source)) if len(word) > 1}
        self._lengths = sorted(set(map(len, self._guarded)))
        self._first_signs = re.compile("|".join({re.escape(word[0]) for word in self._guarded}) or "(?!)")
        self._tools: list[object] | None = None
        if not self._renders(_PROBE, "Hello"):  # some templates loop over their tools, whether there are any or not
            self._tools = []
        self._has_system_role = self._renders([Turn("system", "system probe"), *_PROBE], "system probe")

    def tokens(self, turns: Sequence[Turn], *, think: bool = False) -> list[int]:
        """Returns the prompt that asks for the assistant's next turn."""
        roles = (
            Turn("user", text) if role == "system" and not self._has_system_role else Turn(role, text)
            for role, text in turns
        )
        prompt = self._render([Turn(role, self._defused(text)) for role, text in alternating(roles)], think)
        if not think and prompt.rstrip().endswith(OPEN):  # such a template has no switch
            prompt += f"\n{CLOSE}\n\n"
        elif think and not prompt.rstrip().endswith(OPEN) and self.opens_reasoning():
            prompt += f"{OPEN}\n"  # left to choose, a model copies the earlier replies, which show no reasoning
        return self._tokenize_between_seams(prompt)

    def opens_reasoning(self) -> bool:
        """Whether a prompt that asks for reasoning ends in the opening tag, as it does if the model can reason."""
        asked, declined = (self._render(_PROBE, think).rstrip() for think in (True, False))
        return asked.endswith(OPEN) or (declined.endswith(CLOSE) and not asked.endswith(CLOSE))

    def opening(self, turns: Sequence[Turn]) -> list[int]:
        """Returns the tokens with which every prompt starts that adds a user's turn to `turns`."""
        one, other = (self.tokens([*turns, Turn("user", text)]) for text in ("A", "?"))
        return one[: shared_length(one, other)]

    def tokens_of_text(self, text: str) -> list[int]:
        return self._tokenize_between_seams(self._defused(text))

    def count(self, text: str) -> int:
        return len(self.tokens_of_text(text))

    def _tokenize_between_seams(self, text: str) -> list[int]:
        return [token for part in text.split(SEAM) for token in self._tokenize(part)]

    def _defused(self, text: str) -> str:
        """Puts a seam into each guarded word. A set finds them, since a pattern of thousands of tokens is slow."""
        text = text.replace(SEAM, "").replace(CLOCK, "")

        def with_a_seam(sign: re.Match[str]) -> str:
            start = sign.start()
            return sign[0] + SEAM * any(text[start : start + length] in self._guarded for length in self._lengths)

        return self._first_signs.sub(with_a_seam, text)

    def _renders(self, turns: Sequence[Turn], expected: str) -> bool:
        try:
            return expected in self._render(turns, think=False)
        except ModelUnavailable:
            return False

    def _render(self, turns: Sequence[Turn], think: bool) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        try:
            prompt: str = self._formatter(messages=messages, tools=self._tools, enable_thinking=think).prompt
        except (TemplateError, ValueError, TypeError) as error:
            raise ModelUnavailable(f"This model's chat template refused the conversation: {error}") from error
        return _DATE_LINE.sub("", prompt).replace(CLOCK, "unknown") if CLOCK in prompt else prompt


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    """Returns how many tokens two prompts have in common at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
