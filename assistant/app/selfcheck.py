"""A short trial of a chat model, which shows at the model's first use whether Dormouse can work with it."""

from collections.abc import Iterator

from assistant.chat.prompt import prefix
from assistant.sleep.claims import LEARN
from models.chat_model import ChatModel, collected
from models.engine import Engine
from models.errors import ModelError
from models.lanes import Lane, Priority
from models.progress import Progress
from models.turns import Turn

_LANE = Lane("self-check", Priority.CHAT)
_GREETING = [Turn("system", prefix([])), Turn("user", "Please say hello.")]


def self_check(model: ChatModel, name: str) -> Iterator[Progress]:
    """Checks that the model replies, replies alike from a snapshot and extracts a fact. Raises ModelError if not."""

    def greet() -> str:
        return collected(model.stream(_GREETING, _LANE, max_tokens=8))[0]

    def require(passed: bool, failure: str) -> None:
        if not passed:
            raise ModelError(f"{name} failed its self-check: {failure}.")

    label = f"Trying out {name} (about a minute)"
    yield Progress(label, 0, 3)
    greeting = greet()
    require(any(character.isalpha() for character in greeting), "it gave no reply")
    yield Progress(label, 1, 3)
    if isinstance(model, Engine):
        model.wipe()
        model.read_ahead(_GREETING[:1], _LANE)
        snapshot, greeting = model.snapshot(_LANE), greet()
        model.wipe()
        model.restore(_LANE, snapshot)
        restored = model.snapshot(_LANE).tokens == snapshot.tokens
        require(restored and greet() == greeting, "it replied differently from a restored snapshot")
    yield Progress(label, 2, 3)
    claims = LEARN.complete(model, "I keep bees and my aunt Philippa repairs clocks.", max_tokens=80)
    require(any("clocks" in claim for claim in claims), "it could not extract a fact")
