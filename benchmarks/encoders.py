"""What 8 bits gain and lose in the embedder and the reranker: python -m benchmarks.encoders LOCOMO.json

Times are CPU seconds. The two kinds take turns, so that a machine whose speed drifts treats them alike.
"""

import itertools
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from msgspec.structs import replace

from assistant import load_settings
from assistant.inference.runtime import Runtime
from assistant.recall.search import RERANKED
from benchmarks.harness import new_vault, opened_search
from benchmarks.locomo_data import Sample, read_samples
from benchmarks.recall import TOP, outcome
from benchmarks.scale import messages

FLOATS, EIGHT_BITS = "Floats", "8 bits"
ROUNDS, LONG_MESSAGES, JOINED, QUESTIONS = 5, 20, 12, 8
# Which kind stored the vectors, and which asks.
PAIRINGS = ((FLOATS, FLOATS), (FLOATS, EIGHT_BITS), (EIGHT_BITS, EIGHT_BITS))


def loaded_runtime() -> Runtime:
    runtime = Runtime(load_settings())
    runtime.embedder.load()
    runtime.reranker.load()
    return runtime


def compare_times(runtimes: dict[str, Runtime], questions: list[str], passages: list[str]) -> None:
    seconds: defaultdict[tuple[str, str], float] = defaultdict(float)

    @contextmanager
    def timed(work: str, kind: str) -> Iterator[None]:
        began = time.process_time()
        yield
        seconds[work, kind] += time.process_time() - began

    said = messages(seed=0)
    for number in range(ROUNDS):
        long = [
            replace(next(said), text=" ".join(message.text for message in itertools.islice(said, JOINED)))
            for _ in range(LONG_MESSAGES)
        ]
        for kind, runtime in runtimes.items():
            with new_vault(), opened_search(runtime) as search, timed("Storing long messages", kind):
                search.memory.save_derived(long, [])
            with timed("Reranking", kind):
                for question in questions[number::ROUNDS][:QUESTIONS]:
                    runtime.reranker.scores(question, passages[number::ROUNDS][:RERANKED])
    print("| | Floats | 8 bits | Ratio |\n|---|---|---|---|")
    for work in dict.fromkeys(work for work, _ in seconds):
        before, after = seconds[work, FLOATS], seconds[work, EIGHT_BITS]
        print(f"| {work} | {before:.1f} s | {after:.1f} s | {before / after:.2f} |", flush=True)


def compare_recall(runtimes: dict[str, Runtime], samples: list[Sample]) -> None:
    outcomes = defaultdict(list)
    for sample, (storing, asking) in itertools.product(samples, PAIRINGS):
        with new_vault():
            with opened_search(runtimes[storing]) as search:
                search.memory.save_derived(sample.messages, [])
            with opened_search(runtimes[asking]) as search:
                for case in sample.cases:
                    hits = search.find(search.query(case.question, sample.asked_at.date()), TOP)
                    outcomes[storing, asking].append(outcome([hit.record for hit in hits], case))
    print("\n| Stored in | Asked in | hit@3 | hit@10 | all@10 |\n|---|---|---|---|---|")
    for pairing, rows in outcomes.items():
        print(f"| {' | '.join([*pairing, *(f'{mean(column):.3f}' for column in zip(*rows, strict=True))])} |")


def main() -> None:
    samples = list(read_samples(Path(sys.argv[1])))
    with patch("models.encoders.in_eight_bits", lambda folder: folder):
        runtimes = {FLOATS: loaded_runtime()}
    runtimes[EIGHT_BITS] = loaded_runtime()
    compare_times(runtimes, [case.question for case in samples[0].cases], [one.text for one in samples[0].messages])
    compare_recall(runtimes, samples)


if __name__ == "__main__":
    main()
