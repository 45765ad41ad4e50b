from msgspec import Struct


class Snapshot(Struct, frozen=True):
    """What a model has read, and its state afterwards. Restoring it is far quicker than reading again."""

    tokens: tuple[int, ...]
    state: bytearray
