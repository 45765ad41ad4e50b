"""The models that turn pictures and speech into text. Each is loaded when first used, and goes with its `Senses`."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from models.catalogue import PICTURES, SENSES, SPEECH
from models.errors import ModelUnavailable
from models.store import ModelStore

if TYPE_CHECKING:
    from models.describer import Describer
    from models.ocr import Ocr
    from models.transcriber import Transcriber


class Senses:
    def __init__(self, store: ModelStore) -> None:
        self._store = store

    def lack_of(self, name: str) -> str | None:
        """Says what the user must do before `name` can be used, or returns None if nothing."""
        if not all(map(find_spec, SENSES[name].libraries)):
            return f"install the extra `{name}`, as `make` does"
        return None if self._store.has(name) else f"run `dormouse models get {name}`"

    @cached_property
    def ocr(self) -> "Ocr":
        self.folder_of(PICTURES.name)
        from models.ocr import Ocr

        return Ocr()

    @cached_property
    def describer(self) -> "Describer":
        folder = self.folder_of(PICTURES.name)
        from models.describer import Describer

        return Describer(folder)

    @cached_property
    def transcriber(self) -> "Transcriber":
        folder = self.folder_of(SPEECH.name)
        from models.transcriber import Transcriber

        return Transcriber(folder)

    def folder_of(self, name: str) -> Path:
        if lack := self.lack_of(name):
            raise ModelUnavailable(f"For {name}, first {lack}.")
        return self._store.path(name)
