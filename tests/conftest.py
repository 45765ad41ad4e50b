import itertools
import os
import re
import shutil
import tempfile
import traceback
import weakref
from contextlib import closing
from pathlib import Path
from threading import Thread

import psutil
import pytest
from hypothesis import settings

from assistant import LocalAssistant, SleepReport, create_vault, load_settings
from assistant.base import paths
from assistant.language.reader import Reader
from assistant.memory.store import Memory
from models.catalogue import ENCODERS, SENSES
from models.encoders import Embedder, LazyModel, Reranker, Verifier
from models.engine import Engine
from models.finder import Finder
from models.store import ModelStore
from storage import keys
from tests.chat_server import ChatServer
from tests.hub import Hub
from tests.real_models import keep_to_own_cores, one_worker_at_a_time, remembering
from tests.support import PASSPHRASE, TEST_MODEL, MemoryKeyring, ScriptedModel, imported, monthly, only, write_lines

RAM = "/dev/shm"

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
keep_to_own_cores()


def pytest_ignore_collect(collection_path, config):
    """Spares a quick run the import of slow files, and with them of torch."""
    if config.option.markexpr == "not slow" and collection_path.suffix == ".py":
        return bool(re.search(r"(?m)^pytestmark = .*mark\.slow", collection_path.read_text(encoding="utf-8"))) or None
    return None


def pytest_collection_modifyitems(items):
    """Runs the slow files first, so that the workers end together."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture
def tmp_path(request, tmp_path):
    """Lies in RAM where there is room, since syncing the vault to a disk takes a third of a quick test's time."""
    if request.node.get_closest_marker("slow") or not (os.access(RAM, os.W_OK) and shutil.disk_usage(RAM).free > 2**30):
        yield tmp_path
        return
    with tempfile.TemporaryDirectory(dir=RAM) as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def store():
    """The user's own model cache, so that nothing is downloaded twice."""
    store = ModelStore(paths.models_folder())
    with one_worker_at_a_time(store):
        for name in (TEST_MODEL, *(name for name in ENCODERS if "multilingual" not in name)):
            list(store.fetch(name))
    return store


@pytest.fixture(scope="session")
def senses(store):
    with one_worker_at_a_time(store):
        for name in SENSES:
            list(ModelStore(store.folder).fetch(name))


@pytest.fixture(autouse=True)
def no_senses_unless_asked_for(request, monkeypatch):
    """What a test imports must not depend on whether the cache has those models."""
    if "senses" not in request.fixturenames:
        has = ModelStore.has
        monkeypatch.setattr(ModelStore, "has", lambda store, name: name not in SENSES and has(store, name))


@pytest.fixture(scope="session")
def embedder(store):
    return remembering(Embedder(store))


@pytest.fixture(scope="session")
def verifier(store):
    return remembering(Verifier(store))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("DORMOUSE_") and name != "DORMOUSE_MODELS"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DORMOUSE_MODEL", TEST_MODEL)
    monkeypatch.setattr(paths, "backups_folder", lambda: tmp_path / "backups")
    # A machine at rest, on mains power.
    monkeypatch.setattr(psutil, "cpu_percent", lambda: 0)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: None, raising=False)
    monkeypatch.setattr(keys, "COST", keys.Argon2Cost(memory_kib=64, iterations=1, lanes=1))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_model_runs_while_memory_is_held(monkeypatch):
    """Holds every test to the rule of `Memory.transaction`."""
    memories, offences, create = weakref.WeakSet(), [], Memory.__init__

    def watched(run):
        def checked(*arguments, **options):
            if any(memory._lock._is_owned() for memory in list(memories)):
                offences.append("".join(traceback.format_stack()))
            return run(*arguments, **options)

        return checked

    monkeypatch.setattr(Memory, "__init__", lambda memory, *given: create(memory, *given) or memories.add(memory))
    for model, method in ((LazyModel, "_output"), (LazyModel, "_run"), (Engine, "stream"), (ScriptedModel, "stream")):
        monkeypatch.setattr(model, method, watched(getattr(model, method)))
    yield
    assert not offences, offences[0]


@pytest.fixture(scope="session")
def readers(store, embedder):
    return remembering(Reranker(store)), remembering(Finder(store)), Reader(embedder, store.folder / "heads")


@pytest.fixture
def encoders(monkeypatch, embedder, verifier, readers):
    """The real small models, loaded once for all tests."""
    reranker, finder, reader = readers
    monkeypatch.setattr(
        "assistant.inference.runtime.Reader", lambda own, cache: reader if own is embedder else Reader(own, cache)
    )
    monkeypatch.setattr("assistant.inference.runtime.Reranker", lambda store: reranker)
    monkeypatch.setattr("assistant.inference.runtime.Finder", lambda store: finder)
    monkeypatch.setattr(
        "assistant.inference.runtime.Embedder",
        lambda store, name: embedder if name == embedder.name else Embedder(store, name),
    )
    monkeypatch.setattr("assistant.inference.runtime.Verifier", lambda store: verifier)


@pytest.fixture
def engine(monkeypatch, encoders):
    scripted = ScriptedModel()
    monkeypatch.setattr("assistant.inference.loading.Engine", scripted.loaded)
    return scripted


@pytest.fixture
def sleep_on(assistant, tmp_path):
    """Imports messages and sleeps. Plain texts are said a month apart, each in a conversation of its own."""
    months = itertools.count(1)

    def run(*said):
        lines = [monthly(each, next(months)) if isinstance(each, str) else each for each in said]
        imported(assistant, write_lines(tmp_path / "transcript.jsonl", lines))
        return only(assistant.sleep.run(), SleepReport)

    return run


@pytest.fixture
def eager_summaries(monkeypatch):
    """Gives even a single fact a summary, which repeats it. For tests of what becomes of summaries."""
    monkeypatch.setattr("assistant.sleep.summarise.LEAST_LINES", 1)
    monkeypatch.setattr("assistant.sleep.summarise._is_news", lambda fact: True)
    monkeypatch.setattr("assistant.sleep.summarise.digest_of", lambda lines, *_: " ".join(lines))


@pytest.fixture
def vault():
    """Creates the vault, and gives its recovery code."""
    return create_vault(PASSPHRASE)


@pytest.fixture
def assistant(vault, engine):
    with LocalAssistant.open(load_settings(), PASSPHRASE) as opened:
        yield opened


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


@pytest.fixture
def system_keyring(monkeypatch):
    """In place of the real one, which tests must not touch."""
    backend = MemoryKeyring()
    monkeypatch.setattr("keyring.get_keyring", lambda: backend)
    return backend


@pytest.fixture
def chat_server():
    with closing(ChatServer()) as server:
        yield server


@pytest.fixture
def configure(home):
    def write(text):
        home.mkdir(exist_ok=True)
        (home / "config.toml").write_text(text, encoding="utf-8")

    return write
