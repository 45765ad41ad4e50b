"""What the training process is told, and what it tells."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec
from msgspec import Struct

RANK, ALPHA = 16, 32
LENGTH_BYTES = 8


class Drill(Struct, frozen=True):
    """The model learns to write `answer` after `prompt`, and then to end its turn."""

    prompt: list[int]
    answer: list[int]


class Job(Struct, frozen=True):
    checkpoint: str  # the folder of the base model
    drills: list[Drill]
    seconds: float
    threads: int
    resumed: bytes | None = None  # the weights of an earlier step


class TrainingProgress(Struct, frozen=True, tag=True):
    seconds: float
    drills: int
    loss: float
    device: str
    weights: bytes | None = None  # as safetensors: now and then, and at the end
    last: bool = False


class Failure(Struct, frozen=True, tag=True):
    cause: str


def send(stream: IO[bytes], value: Struct) -> None:
    data = msgspec.msgpack.encode(value)
    stream.write(len(data).to_bytes(LENGTH_BYTES) + data)
    stream.flush()


def received(stream: IO[bytes], kind: Any) -> Iterator[Any]:
    """Until the sender ends, or dies."""
    while (length := int.from_bytes(stream.read(LENGTH_BYTES))) and len(data := stream.read(length)) == length:
        yield msgspec.msgpack.decode(data, type=kind)
