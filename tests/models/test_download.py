import random
import shutil
from types import SimpleNamespace

import pytest

from models import catalogue
from models.catalogue import CHAT_MODELS, ChatEntry, Source
from models.download import download
from models.errors import HubRefused, ModelError, ModelUnavailable
from models.store import ModelStore
from tests.support import TEST_MODEL

WEIGHTS = random.Random(0).randbytes(3 * 2**20)
SOURCE = Source("maker/model", "main", ("nested/config.json", "weights.gguf"), 3)
GGUF = Source("maker/model", "main", ("weights.gguf",), 3)


@pytest.fixture(autouse=True)
def published(hub):
    hub.files = {("maker/model", "nested/config.json"): b"{}", ("maker/model", "weights.gguf"): WEIGHTS}


def test_files_arrive_with_progress(tmp_path):
    progress = list(download(SOURCE, tmp_path))
    assert (tmp_path / "nested/config.json").read_bytes() == b"{}"
    assert (tmp_path / "weights.gguf").read_bytes() == WEIGHTS
    done = [step.done for step in progress if step.total == len(WEIGHTS)]
    assert done == sorted(done)
    assert done[0] < done[-1] == len(WEIGHTS)


@pytest.mark.parametrize("source", [SOURCE, GGUF], ids=["git object id", "sha-256"])
def test_a_corrupt_download_is_discarded(hub, tmp_path, source):
    hub.corrupt = True
    with pytest.raises(ModelError, match="checksum"):
        list(download(source, tmp_path))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_the_publishers_gguf_is_taken_first(tmp_path, monkeypatch):
    monkeypatch.setitem(CHAT_MODELS, "new", ChatEntry("new", "", "", gguf=GGUF, safetensors=SOURCE))
    store = ModelStore(tmp_path)
    with pytest.raises(ModelUnavailable, match="dormouse models get"):
        store.path("new")
    list(store.fetch("new"))
    assert store.path("new").read_bytes() == WEIGHTS


def test_a_refused_gguf_is_built_from_safetensors(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("models.convert.convert", lambda checkpoint, target: iter(()))
    monkeypatch.setattr("models.convert.quantize", lambda source, target, kind: target.write_bytes(b"built"))
    refused = Source("maker/gated", "main", ("weights.gguf",), 3)
    monkeypatch.setitem(CHAT_MODELS, "new", ChatEntry("new", "", "", gguf=refused, safetensors=SOURCE))
    list(ModelStore(tmp_path).fetch("new"))
    assert (tmp_path / "new.gguf").read_bytes() == b"built"
    assert not (tmp_path / "new.partial").exists()


def test_a_refusal_with_nothing_to_fall_back_on(tmp_path):
    with pytest.raises(HubRefused, match="403"):
        list(ModelStore(tmp_path).fetch("qwen3-4b"))


def test_room_is_checked_before_downloading(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**8))
    with pytest.raises(ModelError, match=r"needs 0\.7 GB"):
        list(ModelStore(tmp_path).fetch(TEST_MODEL))


@pytest.mark.parametrize(
    ("gibibytes", "cores", "model"), [(7.6, 4, "smollm3-3b"), (6, 8, "smollm2-1.7b"), (32, 2, "smollm2-1.7b")]
)
def test_the_default_model_suits_the_machine(monkeypatch, gibibytes, cores, model):
    monkeypatch.setattr(catalogue.psutil, "virtual_memory", lambda: SimpleNamespace(total=gibibytes * 2**30))
    monkeypatch.setattr(catalogue, "physical_cores", lambda: cores)
    assert catalogue.suggested_chat_model() == model
