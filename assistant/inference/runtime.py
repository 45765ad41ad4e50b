"""The models of a running assistant, each loaded when it is first needed. No model needs the vault."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock

from threadpoolctl import threadpool_limits

from assistant.base import paths
from assistant.base.settings import Settings
from assistant.language.reader import Reader
from models.encoders import Embedder, Reranker, Verifier, interruptible
from models.engine import Engine
from models.errors import Cancelled
from models.finder import Finder
from models.lanes import BACKGROUND_TOKENS
from models.store import ModelStore


class Runtime:
    def __init__(self, settings: Settings) -> None:
        # NumPy's threads gain little here, and go on spinning on the cores that the next model needs.
        threadpool_limits(1, "blas")
        self.settings = settings
        self._store = ModelStore(paths.models_folder())
        self._engine: Engine | None = None
        self._sleep_engine: Engine | None = None
        self._adapter: bytes | None = None
        self._loading, self._warming = Lock(), Lock()
        self._closed = Event()
        self._used_at = time.monotonic()
        self.embedder = Embedder(self._store, settings.embedder)
        self.verifier = Verifier(self._store)
        self.reranker = Reranker(self._store)
        self.finder = Finder(self._store)
        self.reader = Reader(self.embedder, self._store.folder / "heads")
        self._encoders = (self.embedder, self.reranker, self.finder, self.verifier)
        self.model = Path(settings.model).name.removesuffix(".gguf")
        self.rehearsed: dict[int, str] = {}  # the chat model's greedy answers in sleep, by the hash of their prompts

    @property
    def engine(self) -> Engine:
        """Returns the chat model, and loads it if need be. Raises Cancelled once the runtime is closed."""
        with self._loading:
            if self._closed.is_set():
                raise Cancelled
            self._used_at = time.monotonic()
            if self._engine is None:
                path = self._store.path(self.settings.model)
                self._engine = Engine(path, self.settings.chat.context_tokens, self.settings.hardware, self._closed)
                if self._adapter:
                    self._engine.adapt(self._adapter)
            return self._engine

    def adapt(self, adapter: bytes | None) -> None:
        """Applies an adapter to the chat model, now or once the model is loaded. None removes the adapter."""
        if adapter != self._adapter:  # unlocking must not wait for the model to load
            with self._loading:
                self._adapter = adapter
                if self._engine:
                    self._engine.adapt(adapter)

    def sleep_engine(self, stop: Event) -> Engine:
        """Returns the model that writes in sleep. Sleeps never overlap, and each ends with `release_sleep_engine`."""
        if (model := self.settings.sleep.model) in (None, self.settings.model):
            return self.engine
        if self._sleep_engine is None:
            self._sleep_engine = Engine(self._store.path(str(model)), BACKGROUND_TOKENS, self.settings.hardware, stop)
        return self._sleep_engine

    def release_sleep_engine(self) -> None:
        engine, self._sleep_engine = self._sleep_engine, None
        if engine:
            engine.close()

    def warm_up(self) -> None:
        """Loads every model that a reply can need. `close` cuts the loading short."""
        with self._warming, suppress(Cancelled), interruptible(self._closed):
            self.engine  # noqa: B018 (reading the property loads the model)
            for model in (*self._encoders, self.reader):
                model.load()

    def unload_if_unused(self, seconds: float, is_busy: Callable[[], bool]) -> None:
        """Unloads the chat model after `seconds` without use, as it takes most of the RAM. The next use reloads it."""
        with self._loading:
            if is_busy():
                self._used_at = time.monotonic()
            elif self._engine and time.monotonic() - self._used_at >= seconds:
                self._engine.close()
                self._engine = None

    def forget_texts(self) -> None:
        """Clears the encoders' caches of the texts that they have read."""
        for encoder in self._encoders:
            encoder.forget_texts()

    def wipe(self) -> None:
        """Drops all that the chat model has read or rehearsed, and unloads sleep's own model."""
        self.rehearsed.clear()
        self.release_sleep_engine()
        with self._loading:
            if self._engine:
                self._engine.wipe()

    def close(self) -> None:
        self._closed.set()
        self._adapter = None
        self.rehearsed.clear()
        self.release_sleep_engine()
        with self._warming, self._loading:
            if self._engine:
                self._engine.close()
                self._engine = None
