"""The models of a running assistant, each loaded when it is first needed."""

from threading import Lock

from assistant import paths
from assistant.language.reader import Reader
from assistant.settings import Settings
from models.encoders import Embedder, Reranker, Verifier
from models.engine import Engine
from models.errors import Cancelled
from models.finder import Finder
from models.store import ModelStore


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = ModelStore(paths.models_folder())
        self._engine: Engine | None = None
        self._loading = Lock()
        self._closed = False
        self.embedder = Embedder(self._store, settings.embedder)
        self.verifier = Verifier(self._store)
        self.reranker = Reranker(self._store)
        self.finder = Finder(self._store)
        self.reader = Reader(self.embedder, self._store.folder / "heads")

    @property
    def engine(self) -> Engine:
        with self._loading:
            if self._closed:
                raise Cancelled
            if self._engine is None:
                self._engine = Engine(self._store.path(self._settings.model), self._settings.chat.context_tokens)
            return self._engine

    def wipe(self) -> None:
        if self._engine:
            self._engine.wipe()

    def close(self) -> None:
        with self._loading:
            self._closed = True
            if self._engine:
                self._engine.close()
                self._engine = None
