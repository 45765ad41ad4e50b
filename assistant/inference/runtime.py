"""The models of a running assistant, each loaded when it is first needed. No model needs the vault."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Lock

from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from assistant.base import paths
from assistant.base.settings import ServerSettings, Settings, load_settings
from assistant.inference.loading import load_model, remote_hosts
from assistant.language.changes import ChangeHead
from assistant.language.reader import Reader
from models.address import server_address, short_name
from models.catalogue import profile_of
from models.chat_model import Adaptable, ChatModel
from models.encoders import Embedder, Reranker, Verifier, interruptible
from models.errors import Cancelled
from models.finder import Finder
from models.senses import Senses
from models.store import ModelStore


class Runtime:
    def __init__(self, settings: Settings) -> None:
        # NumPy's threads gain little here, and go on spinning on the cores that the next model needs.
        threadpool_limits(1, "blas")
        self.settings = settings
        self._store = ModelStore(paths.models_folder())
        self._chat_model: ChatModel | None = None
        self._sleep_model: ChatModel | None = None
        self._adapter: bytes | None = None
        self._loading, self._warming = Lock(), Lock()
        self._closed = Event()
        self._used_at = time.monotonic()
        self.embedder = Embedder(self._store, settings.embedder)
        self.verifier = Verifier(self._store)
        self.reranker = Reranker(self._store)
        self.finder = Finder(self._store)
        self.reader = Reader(self.embedder, self._store.folder / "heads")
        self.changes = ChangeHead(self.reader, self.verifier)
        self._encoders = (self.embedder, self.reranker, self.finder, self.verifier)
        self.rehearsed: dict[int, str] = {}  # the chat model's greedy answers in sleep, by the hash of their prompts

    @property
    def model_name(self) -> str:
        return short_name(self.settings.model)

    @property
    def chat_model(self) -> ChatModel:
        """Returns the chat model, and loads it if need be. Raises Cancelled once the runtime is closed."""
        with self._loading:
            if self._closed.is_set():
                raise Cancelled
            self._used_at = time.monotonic()
            if self._chat_model is None:
                self._chat_model = load_model(
                    self.settings.model, self.settings.chat_profile, self.settings, self._closed
                )
                if self._adapter:
                    self._apply_adapter()
            return self._chat_model

    def senses(self) -> Senses:
        """Returns the models for pictures and speech, which are unloaded when the caller lets go of them."""
        return Senses(self._store)

    def reread_consent(self) -> None:
        """Takes up `[server]` as the file now has it, so that a consent that was withdrawn counts at once.

        A remote model is then loaded again, which checks that it is still allowed.
        """
        if remote_hosts(self.settings) and (server := load_settings().server) != self.settings.server:
            with self._loading:
                self.settings = replace(self.settings, server=server)
                if server_address(self.settings.model):
                    self._chat_model = None  # not closed, since a reply may be under way
                if server_address(self.settings.sleep.model or ""):
                    self._sleep_model = None

    def adapt(self, adapter: bytes | None) -> None:
        """Applies an adapter to the chat model, now or once the model is loaded. None removes the adapter."""
        if adapter != self._adapter:  # unlocking must not wait for the model to load
            with self._loading:
                self._adapter = adapter
                self._apply_adapter()

    def use(self, model: str, server: ServerSettings) -> None:
        """Makes another model the chat model, without the old one's adapter. Its first use loads it."""
        self.rehearsed.clear()
        with self._loading:
            self._unload()
            self.settings, self._adapter = replace(self.settings, model=model, server=server), None

    def sleep_model(self, stop: Event) -> ChatModel:
        """Returns the model that writes in sleep. Sleeps never overlap, and each ends with `release_sleep_model`."""
        if (model := self.settings.sleep.model) in (None, self.settings.model):
            return self.chat_model
        if self._sleep_model is None:
            self._sleep_model = load_model(str(model), profile_of(str(model)), self.settings, stop)
        return self._sleep_model

    def release_sleep_model(self) -> None:
        chat_model, self._sleep_model = self._sleep_model, None
        if chat_model:
            chat_model.close()

    def warm_up(self) -> None:
        """Loads every model that a reply can need. `close` cuts the loading short."""
        with self._warming, suppress(Cancelled), interruptible(self._closed):
            self.chat_model  # noqa: B018 (reading the property loads the model)
            for model in (*self._encoders, self.reader, self.changes):
                model.load()

    def unload_if_unused(self, seconds: float, is_busy: Callable[[], bool]) -> None:
        """Unloads the chat model after `seconds` without use, as it takes most of the RAM. The next use reloads it."""
        with self._loading:
            if is_busy():
                self._used_at = time.monotonic()
            elif time.monotonic() - self._used_at >= seconds:
                self._unload()

    def forget_texts(self) -> None:
        """Clears the encoders' caches of the texts that they have read."""
        for encoder in self._encoders:
            encoder.forget_texts()

    def wipe(self) -> None:
        """Drops all that the chat model has read or rehearsed, and unloads sleep's own model."""
        self.rehearsed.clear()
        self.release_sleep_model()
        with self._loading:
            if self._chat_model and self._chat_model.cache:
                self._chat_model.cache.wipe()

    def close(self) -> None:
        self._closed.set()
        self._adapter = None
        self.rehearsed.clear()
        self.release_sleep_model()
        with self._warming, self._loading:
            self._unload()

    def _unload(self) -> None:
        if self._chat_model:
            self._chat_model.close()
            self._chat_model = None

    def _apply_adapter(self) -> None:
        if isinstance(self._chat_model, Adaptable):
            self._chat_model.adapt(self._adapter)
