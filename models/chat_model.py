"""All that chat, sleep and the tools need of a model, wherever it runs."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, Protocol, runtime_checkable

from models.lanes import Lane
from models.profile import ModelProfile
from models.progress import Progress
from models.reasoning import Thought, without_reasoning
from models.turns import Turn

Schema = Mapping[str, Any]


@dataclass(frozen=True)
class CutOff:
    """Ends a stream that reached its limit before the model had ended its turn."""


Output = str | Thought | Progress | CutOff


class PromptCache(Protocol):
    """What a model has read so far. Only a model in this process has one."""

    can_rewind: bool  # whether going back in a prompt is free, as reading a changing draft requires

    def read_ahead(self, turns: Sequence[Turn], lane: Lane, stop: Event | None = None, *, whole: bool = False) -> None:
        """Reads, in the background, all that precedes the user's next words or, if `whole`, the reply to `turns`."""

    def cut(self, before: Sequence[Turn], after: Sequence[Turn], lane: Lane) -> None:
        """Takes out the parts of `before` that `after` lacks, so that the rest need not be read again."""

    def wipe(self) -> None:
        """Drops everything that the model has read."""


@runtime_checkable
class Adaptable(Protocol):
    """A model that can take a trained adapter."""

    def adapt(self, adapter: bytes | None) -> None: ...


class ChatModel(Protocol):
    """Any thread may call a model."""

    profile: ModelProfile
    counts_exactly: bool  # False if `count` has no tokenizer, and estimates generously

    @property
    def cache(self) -> PromptCache | None: ...

    def count(self, text: str) -> int:
        """Returns the number of tokens in a text."""

    def prompt_length(self, turns: Sequence[Turn]) -> int:
        """Returns the number of tokens in the prompt that asks for the reply to `turns`."""

    def stream(
        self,
        turns: Sequence[Turn],
        lane: Lane,
        max_tokens: int,
        *,
        greedy: bool = True,
        temperature: float | None = None,
        think: bool = False,
        grammar: str | None = None,
        schema: Schema | None = None,
        stop: Event | None = None,
    ) -> Generator[Output, None, None]:
        """Yields progress while the prompt is read, then any reasoning, then the reply in pieces.

        Reasoning does not count towards `max_tokens`. Unless `greedy`, the profile says how to sample, at `temperature`
        if one is given. A GBNF `grammar` or a JSON `schema` binds the reply as far as `profile.structured_output` says,
        and is otherwise ignored. Closing the stream stops the model. Setting `stop` does too, and raises `Cancelled`.
        """

    def close(self) -> None: ...


def collected(stream: Iterable[Output]) -> tuple[str, bool]:
    """Returns the reply without its reasoning, and whether the model ended the reply by itself."""
    items = list(stream)
    return without_reasoning("".join(item for item in items if isinstance(item, str))).strip(), CutOff() not in items
