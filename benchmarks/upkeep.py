"""What looking after a vault costs: python -m benchmarks.upkeep

It runs no model. The text is that of `benchmarks.scale`, and the vectors are random.
"""

import itertools
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median
from threading import Thread

import numpy as np
from msgspec.structs import replace

from assistant import Assistant, ForgetRequest, LocalAssistant, Message, load_settings
from assistant.base import paths
from assistant.memory.vectors import STORED_TYPE
from benchmarks.harness import PASSPHRASE, new_vault
from benchmarks.scale import messages, milliseconds
from storage.rows import Embedding, Entry
from storage.vault import Vault

SAVES, RECORDS, DIMENSIONS = 10_000, 100_000, 384
SECONDS_BETWEEN_SAVES = 0.2


def entries() -> Iterator[Entry]:
    chance, embedder, asked = np.random.default_rng(0), load_settings().embedder, None
    for message in messages(seed=0):
        vector = chance.normal(0, DIMENSIONS**-0.5, DIMENSIONS).astype(STORED_TYPE).tobytes()
        linked = replace(message, parent=asked) if message.role == "assistant" else message
        asked = message.id
        yield Entry(linked, Embedding(embedder, ((0, len(message.text)),), vector))


def footprint() -> tuple[int, float]:
    sizes = [path.stat().st_size for path in paths.vault_folder().rglob("*") if path.is_file()]
    return len(sizes), sum(sizes) / 1e6


def single_saves() -> None:
    with new_vault(), closing(Vault.open(paths.vault_folder(), PASSPHRASE)) as vault:
        most_files, waits = 0, []
        for number, entry in enumerate(itertools.islice(entries(), SAVES), 1):
            waits.append(milliseconds(partial(vault.commit, [entry])))
            most_files = max(most_files, footprint()[0] if number % 100 == 0 else 0)
        print(f"{SAVES:,} saves: at most {most_files} files, {footprint()[1]:.1f} MB at the end", end=", ")
        print(f"median {median(waits):.0f} ms, slowest {max(waits):.0f} ms")
    with new_vault(), closing(Vault.open(paths.vault_folder(), PASSPHRASE)) as vault:
        vault.commit(list(itertools.islice(entries(), SAVES)))
        print(f"The same in one commit: {footprint()[1]:.1f} MB", flush=True)


def forgetting(assistant: Assistant, request: ForgetRequest) -> None:
    began = time.perf_counter()
    plan = assistant.forgetting.plan(request)
    print(f"Preview of {len(plan.erase):,} records: {time.perf_counter() - began:.1f} s")
    print(
        f"Out of memory: {milliseconds(partial(assistant.forgetting.erase, request, shown=plan.preview)) / 1000:.1f} s"
    )
    purge, began, waits = Thread(target=list, args=[assistant.forgetting.purge()]), time.perf_counter(), []
    purge.start()
    while purge.is_alive():
        waits.append(milliseconds(partial(assistant.memory.remember, "Something new.")))
        purge.join(SECONDS_BETWEEN_SAVES)
    print(f"Off the disk: {time.perf_counter() - began:.1f} s", end=", ")
    print(f"while {len(waits)} saves waited a median of {median(waits):.0f} ms, and at most {max(waits):.0f} ms")


def large_vault() -> None:
    with new_vault():
        with closing(Vault.open(paths.vault_folder(), PASSPHRASE)) as vault:
            vault.commit(list(itertools.islice(entries(), RECORDS)))
        with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant, tempfile.TemporaryDirectory() as folder:
            assistant.core.memory.load_index()  # as in the app, where it must be kept in step
            midway = next(said for said in assistant.memory.export()[RECORDS // 2 :] if isinstance(said, Message))
            forgetting(assistant, ForgetRequest(conversation=midway.conversation))
            forgetting(assistant, ForgetRequest(person=midway.text.rstrip(".").split()[-1]))  # a frequent name
            seconds = milliseconds(partial(assistant.vault.back_up, folder)) / 1000
            print(f"A verified backup of {footprint()[1]:.0f} MB: {seconds:.1f} s")


if __name__ == "__main__":
    single_saves()
    large_vault()
