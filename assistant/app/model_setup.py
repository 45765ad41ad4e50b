"""Chooses, fetches and tries out models, all without the vault."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import Struct
from msgspec.structs import replace

from assistant.base import paths
from assistant.base.settings import Settings, load_settings, save_setting
from assistant.base.system_keyring import SERVICE, system_keyring
from models import parcel
from models.address import server_address
from models.catalogue import (
    CHAT_MODELS,
    DEFAULT_EMBEDDER,
    EMBEDDERS,
    ENCODERS,
    FALLBACK_MODEL,
    JUDGES,
    SENSES,
    profile_of,
    suggested_chat_model,
)
from models.errors import ModelError
from models.hardware import Build, llama_build
from models.progress import Progress
from models.senses import Senses
from models.store import ModelStore

if TYPE_CHECKING:
    from models.chat_model import ChatModel

SELF_CHECK_CONTEXT = 1024
PASSED = "passed"


class ModelInfo(Struct, frozen=True):
    name: str
    role: str
    about: str
    licence: str
    megabytes: int
    fallback_megabytes: int | None  # the download if the publisher's GGUF is refused
    downloaded: bool

    @property
    def download_terms(self) -> str:
        otherwise = (
            f" ({_size(self.fallback_megabytes)} if it must be converted here)" if self.fallback_megabytes else ""
        )
        return f"{_size(self.megabytes)}{otherwise}, {self.licence} licence"


class ModelSetup:
    fallback = FALLBACK_MODEL

    def __init__(self, embedder: str = DEFAULT_EMBEDDER, sleep_model: str | None = None) -> None:
        self._sleep_model = sleep_model
        self._embedder = embedder
        self._store = ModelStore(paths.models_folder())
        self.suggested = suggested_chat_model()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.embedder, settings.sleep.model)

    def catalogue(self) -> list[ModelInfo]:
        has = self.has
        listed = []
        for model in CHAT_MODELS.values():
            first, *second = (source.megabytes for source in model.sources)
            otherwise = second[0] if second else None
            listed.append(ModelInfo(model.name, "chat", model.about, model.licence, first, otherwise, has(model.name)))
        return listed + [
            ModelInfo(name, role, model.about, model.licence, model.source.megabytes, None, has(name))
            for role, models in (("memory", ENCODERS.items()), ("import", SENSES.items()))
            for name, model in models
        ]

    @staticmethod
    def build() -> Build:
        return llama_build()

    def has(self, model: str) -> bool:
        """Whether nothing of the model is left to download."""
        return self.is_on_a_server(model) or self._store.has(model)

    @staticmethod
    def is_on_a_server(model: str) -> bool:
        return bool(server_address(model))

    def needed_for(self, model: str) -> list[str]:
        return list(dict.fromkeys([model, self._embedder, *JUDGES, *filter(None, [self._sleep_model])]))

    def missing(self, names: list[str]) -> list[ModelInfo]:
        return [info for info in self.catalogue() if info.name in names and not info.downloaded]

    def is_ready(self, model: str) -> bool:
        """Whether all that chatting with `model` needs is downloaded, and `model` has been tried out."""
        is_there = all(map(self.has, self.needed_for(model)))
        return is_there and (self.is_on_a_server(model) or self._verdict_file(model).exists())

    def fetch(self, names: list[str]) -> Iterator[Progress]:
        for name in filterfalse(self.is_on_a_server, names):
            yield from self._store.fetch(name)

    def path(self, model: str) -> Path:
        if self.is_on_a_server(model):
            raise ModelError(f"{model} is on a server, so there is no file of it here.")
        return self._store.path(model).absolute()

    def use(self, model: str) -> None:
        if model in EMBEDDERS:
            save_setting("embedder", model)
        elif model in JUDGES or model in SENSES:
            raise ModelError(f"{model} has no alternative, and is always in use once it is downloaded.")
        else:
            save_setting("model", self.setting_for(model))

    def setting_for(self, chat_model: str) -> str:
        """Returns the value of the `model` setting for a chat model: its catalogue name, or else its absolute path."""
        if address := server_address(chat_model):
            from assistant.inference.loading import require_allowed

            require_allowed(address, load_settings())
            return chat_model.strip()
        return chat_model if chat_model in CHAT_MODELS else str(self.path(chat_model))

    @staticmethod
    def keep_key(model: str, key: str | None) -> None:
        """Keeps the key of the model's server in the system's keyring. None takes the key out."""
        address = server_address(model)
        assert address
        with system_keyring() as keyring:
            if key:
                keyring.set_password(SERVICE, address.url, key)
            elif keyring.get_password(SERVICE, address.url) is not None:
                keyring.delete_password(SERVICE, address.url)
        if key:
            save_setting("server.keyring", True)

    def pack(self, names: list[str], target: str) -> Iterator[Progress]:
        return parcel.pack(self._store, filterfalse(self.is_on_a_server, names), Path(target).absolute())

    def unpack(self, source: str) -> Iterator[Progress]:
        return parcel.unpack(self._store, Path(source))

    def verify(self, model: str) -> None:
        """Loads the model once, and raises if that fails."""
        from models.encoders import LazyModel

        if model in ENCODERS:
            LazyModel(self._store, ENCODERS[model]).load()
        elif model in SENSES:
            Senses(self._store).folder_of(model)
        elif self.is_on_a_server(model):
            list(self.try_out(model))
        else:
            _load(model).close()

    def verdict_on(self, model: str) -> str | None:
        """Returns PASSED or what the model's self-check found, or None if the model has had no self-check."""
        if self.is_on_a_server(model):
            return None
        file = self._verdict_file(model)
        return file.read_text(encoding="utf-8") if file.exists() else None

    def try_out(self, model: str) -> Iterator[Progress]:
        """Runs the self-check, and raises if the model fails. A file is checked once, and a server at each call."""
        verdict_file = None if self.is_on_a_server(model) else self._verdict_file(model)
        if verdict_file and verdict_file.exists():
            return
        yield Progress(f"Loading {model}")
        from assistant.app.selfcheck import self_check

        with closing(_load(model)) as loaded:
            try:
                yield from self_check(loaded, model)
            except ModelError as error:
                _note(verdict_file, str(error))
                raise
        _note(verdict_file, PASSED)

    def _verdict_file(self, model: str) -> Path:
        path = self.path(model)
        identity = f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}"
        return self._store.folder / "self-checks" / hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]


def _load(model: str) -> "ChatModel":
    from assistant.inference.loading import load_model

    return load_model(model, replace(profile_of(model), context_tokens=SELF_CHECK_CONTEXT), load_settings())


def _note(file: Path | None, verdict: str) -> None:
    if not file:
        return
    with suppress(OSError):  # the models may lie on a read-only disk
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(verdict, encoding="utf-8")


def _size(megabytes: int) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes} MB"
