"""What Dormouse knows about a chat model: how much to show it, and how to sample from it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# Sleep's prompts are short, and its context lies in RAM beside chat's.
BACKGROUND_TOKENS = 2048
StructuredOutput = Literal["grammar", "schema", "none"]


class ModelProfile(Struct, frozen=True, kw_only=True):
    """The defaults are the careful ones that an unknown model gets. docs/models.md explains each field."""

    context_tokens: int = 4096
    memory_tokens: int = 300
    notes: int = 4  # the most memories that it reads for one message
    needs_hints: bool = True  # whether it is told the words of the notes that seem to answer a question
    resumed_tokens: int = 800
    reply_tokens: int = 768
    thinking_tokens: int = 1024
    temperature: float = 0.3
    top_p: float = 0.95
    top_k: int = 40
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.05  # it grows with each repeat of a token, and so ends a loop
    reads_requests: bool = False  # whether it is asked what a message wants, where the trained head is unsure
    judges_changes: bool = False  # whether it is asked if a fact replaces another, where the trained head is unsure
    punctuates: bool = True  # whether it is asked to put the stops and commas into hurried typing
    structured_output: StructuredOutput = "grammar"  # a model that takes a grammar takes a schema too

    def at(self, temperature: float | None) -> "ModelProfile":
        return self if temperature is None else replace(self, temperature=temperature)

    @property
    def background_tokens(self) -> int:
        return min(self.context_tokens, BACKGROUND_TOKENS)
