"""Keeps what was fitted, so that it is fitted once."""

import hashlib
import lzma
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock


@dataclass(frozen=True)
class Fits:
    """The fits that came with the program, in `shipped`, and those made on this machine, in `cache`."""

    cache: Path
    shipped: Path | None = None
    used: set[str] = field(default_factory=set)  # the names of the files that were asked for

    def get(self, key: object, fit: Callable[[], bytes]) -> bytes:
        """Returns what `fit` gave for `key`, and runs it if that is missing or damaged."""
        name = f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.xz"
        file = self.cache / name
        self.used.add(name)
        if data := (self.shipped and _intact(self.shipped / name)) or _intact(file):
            return data
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            lock = FileLock(file.with_suffix(".lock")).acquire()
        except OSError:  # the models may lie on a read-only disk
            return fit()
        with lock:
            if not (data := _intact(file)):
                data = fit()
                with suppress(OSError):
                    file.write_bytes(lzma.compress(data))
        return data


def _intact(file: Path) -> bytes | None:
    with suppress(OSError, lzma.LZMAError):
        return lzma.decompress(file.read_bytes())
    return None
