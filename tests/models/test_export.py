"""An exported encoder against its source, run by sentence-transformers."""

import shutil
from threading import Event

import numpy as np
import pytest
from sentence_transformers import CrossEncoder

from models.catalogue import DEFAULT_EMBEDDER, RERANKER
from models.download import download
from models.encoders import Embedder, Reranker, interruptible
from models.errors import Cancelled, ModelError
from models.export import export
from models.network import Network
from models.store import ModelStore

pytestmark = pytest.mark.slow

QUERY = "When does the ferry leave?"
PASSAGES = ["At noon.", "Müller's café  ☕ shuts at 你好.", "The harbour is quiet in winter. " * 200]


@pytest.fixture
def checkpoint(store, tmp_path):
    list(download(RERANKER.source, kept := store.folder / f"{RERANKER.name}.safetensors"))
    yield shutil.copytree(kept, tmp_path / RERANKER.name)
    shutil.rmtree(tmp_path / RERANKER.name)


def test_a_checkpoint_that_is_there_is_converted_and_scores_the_same(checkpoint, hub):
    expected = CrossEncoder(str(checkpoint), device="cpu").predict([(QUERY, passage) for passage in PASSAGES])
    store = ModelStore(checkpoint.parent)
    assert not store.has(RERANKER.name)
    list(store.fetch(RERANKER.name))
    assert Reranker(store).scores(QUERY, PASSAGES) == pytest.approx(expected, abs=0.3)
    assert Network(checkpoint).run([(QUERY, passage) for passage in PASSAGES])[:, 0] == pytest.approx(
        expected, abs=1e-3
    )
    assert not (checkpoint / "model.safetensors").exists()


def test_a_conversion_that_computes_something_else_is_refused(checkpoint, monkeypatch):
    run = Network.run
    monkeypatch.setattr(Network, "run", lambda network, texts: run(network, texts) + 0.1)
    with pytest.raises(ModelError, match="other results"):
        export(checkpoint, RERANKER)
    assert not ModelStore(checkpoint.parent).has(RERANKER.name)


def test_many_texts_at_once_get_the_vectors_that_each_gets_alone(embedder):
    texts = [f"Line {number}. " + "It goes on. " * (number * 7 % 11) for number in range(37)]
    assert np.allclose(embedder.passages(texts), [embedder.passages([text])[0] for text in texts], atol=1e-5)


def test_an_embedder_from_an_older_release_is_rounded_offline_and_its_stored_vectors_still_match(store, tmp_path):
    folder = tmp_path / DEFAULT_EMBEDDER
    folder.mkdir()
    for file in store.files_of(DEFAULT_EMBEDDER):
        shutil.copy(file, folder)
    stored = Network(folder).run([f"passage: {passage}" for passage in PASSAGES])
    likeness = (Embedder(ModelStore(tmp_path)).passages(PASSAGES) * stored).sum(axis=1)
    assert all(0.99 < cosine < 0.99999 for cosine in likeness)


def test_an_encoder_can_be_interrupted(embedder):
    stop = Event()
    with interruptible(stop):
        embedder.query("One question")
        stop.set()
        with pytest.raises(Cancelled):
            embedder.query("Another question")
    assert embedder.query("Another question").any()
