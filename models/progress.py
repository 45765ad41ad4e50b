from typing import Literal

from msgspec import Struct


class Progress(Struct, frozen=True, tag="progress"):
    """How far a slow step has come. `total` is None when that cannot be known."""

    label: str
    done: int = 0
    total: int | None = None
    unit: Literal["bytes", "items"] = "items"
    detail: str = ""
