"""How unlocking, recalling and saving grow with the vault: python -m benchmarks.scale [SIZE ...]

The text is generated: sentences of the invented lives, with made-up names of Zipf-distributed frequency. The first
10,000 records are really embedded, and later ones take one of those vectors with noise added.
"""

import itertools
import multiprocessing
import random
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import mean, median

import numpy as np
import psutil

from assistant import Message, load_settings
from assistant.base import paths
from assistant.inference.runtime import Runtime
from assistant.language.sentences import sentences
from assistant.memory.vectors import STORED_TYPE, embed, vectors_of
from assistant.recall.search import RERANKED
from benchmarks.harness import LIVES, PASSPHRASE, new_vault, opened_search, read_life
from storage.log import COMMITS_BETWEEN_FOLDS
from storage.rows import Embedding, Entry
from storage.vault import Vault

SIZES = (10_000, 100_000, 1_000_000)
EMBEDDED, NOISE = 10_000, 0.01
BEGAN = datetime(2016, 1, 1, tzinfo=UTC)
PEOPLE = [read_life(path) for path in sorted(LIVES.glob("*.toml"))]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def messages(seed: int) -> Iterator[Message]:
    """About 10,000 a year, in conversations of twelve."""
    chance = random.Random(seed)
    stock = [sentence for life in PEOPLE for _, _, text, *_ in life["messages"] for sentence in sentences(text)]
    for number in itertools.count():
        name, place = (_made_up_name(int(chance.paretovariate(0.2))) for _ in range(2))
        text = " ".join([*chance.sample(stock, chance.randint(1, 3)), f"I met {name} at {place}."])
        at = BEGAN + timedelta(minutes=50 * number)
        yield Message(text=text, at=at, conversation=f"{seed} {number // 12}", role=("user", "assistant")[number % 2])


def _made_up_name(rank: int) -> str:
    return "".join(random.Random(rank).choices(SYLLABLES, k=3)).capitalize()


def with_noisy_vectors(said: Iterator[Message], real: list[Entry]) -> Iterator[Entry]:
    chance = np.random.default_rng(0)
    for message, model in zip(said, itertools.cycle(filter(None, (entry.embedding for entry in real))), strict=False):
        vector = vectors_of(model)[0]
        vector += chance.normal(0, NOISE, len(vector))
        stored = (vector / np.linalg.norm(vector)).astype(STORED_TYPE).tobytes()
        yield Entry(message, Embedding(model.embedder, ((0, len(message.text)),), stored))


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def measure() -> dict[str, float]:
    """Runs in a process of its own, so that its memory is the vault's alone."""
    import lancedb  # noqa: F401 (its import is no part of unlocking)

    runtime = Runtime(load_settings())
    questions = [asked["text"] for life in PEOPLE for asked in life["questions"]]
    runtime.reader.request(questions[0], runtime.embedder.query(questions[0]))
    resident, began = psutil.Process().memory_info().rss, time.perf_counter()
    with opened_search(runtime) as search:
        unlocked = time.perf_counter()
        with search.memory.index() as index:
            figures = {"Unlock, s": unlocked - began, "Index, s": time.perf_counter() - unlocked}

        def floor(text: str) -> None:
            index.vectors.similarities(runtime.embedder.query(text), len(index.passages))

        def recall(text: str) -> None:
            search.candidates(search.query(text, datetime.now(UTC).date()), RERANKED)

        def afresh(work: Callable[[str], None], text: str) -> float:
            runtime.embedder.forget_texts()  # or the recall would get its vector from the floor
            return milliseconds(partial(work, text))

        floors, recalls = zip(*([afresh(work, text) for work in (floor, recall)] for text in questions), strict=True)
        figures["Memory, MB"] = (psutil.Process().memory_info().rss - resident) / 1e6
        figures |= {"Embed and scan, ms": median(floors), "Recall, ms": median(recalls)}
        figures["Ratio"] = median(recalls) / median(floors)
        new = itertools.islice(messages(seed=len(index.passages)), COMMITS_BETWEEN_FOLDS + 1)
        saves = [milliseconds(partial(search.memory.save, [message])) for message in new]
        return figures | {"Mean save, ms": mean(saves), "Slowest save, ms": max(saves)}


def main() -> None:
    said = messages(seed=0)
    real = embed(list(itertools.islice(said, EMBEDDED)), Runtime(load_settings()).embedder)
    entries = itertools.chain(real, with_noisy_vectors(said, real))
    with new_vault():
        for size in map(int, sys.argv[1:] or SIZES):
            with closing(Vault.open(paths.vault_folder(), PASSPHRASE)) as vault:
                vault.commit(list(itertools.islice(entries, size - len(vault.entries))))
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                figures = fresh.submit(measure).result()
            print(f"{size:,} records:", "; ".join(f"{name} {value:.1f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
