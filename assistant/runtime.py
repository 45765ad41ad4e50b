"""The models of a running assistant, each loaded when it is first needed. None of it needs the vault."""

from contextlib import suppress
from threading import Event, Lock

from threadpoolctl import threadpool_limits

from assistant import paths
from assistant.language.reader import Reader
from assistant.settings import Settings
from models.encoders import Embedder, Reranker, Verifier, interruptible
from models.engine import Engine
from models.errors import Cancelled
from models.finder import Finder
from models.store import ModelStore


class Runtime:
    def __init__(self, settings: Settings) -> None:
        # NumPy's threads gain little here, and go on spinning on the cores that the next model needs.
        threadpool_limits(1, "blas")
        self._settings = settings
        self._store = ModelStore(paths.models_folder())
        self._engine: Engine | None = None
        self._loading, self._warming = Lock(), Lock()
        self._closed = Event()
        self.embedder = Embedder(self._store, settings.embedder)
        self.verifier = Verifier(self._store)
        self.reranker = Reranker(self._store)
        self.finder = Finder(self._store)
        self.reader = Reader(self.embedder, self._store.folder / "heads")
        self._encoders = (self.embedder, self.reranker, self.finder, self.verifier)

    @property
    def engine(self) -> Engine:
        with self._loading:
            if self._closed.is_set():
                raise Cancelled
            if self._engine is None:
                path = self._store.path(self._settings.model)
                self._engine = Engine(path, self._settings.chat.context_tokens, self._settings.hardware, self._closed)
            return self._engine

    def warm_up(self) -> None:
        """Loads all that a reply can need. `close` cuts it short."""
        with self._warming, suppress(Cancelled), interruptible(self._closed):
            self.engine  # noqa: B018 (it loads)
            for model in (*self._encoders, self.reader):
                model.load()

    def forget_texts(self) -> None:
        for encoder in self._encoders:
            encoder.forget_texts()

    def wipe(self) -> None:
        if self._engine:
            self._engine.wipe()

    def close(self) -> None:
        self._closed.set()
        with self._warming, self._loading:
            if self._engine:
                self._engine.close()
                self._engine = None
