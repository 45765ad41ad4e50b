"""Recall on LoCoMo, against baselines and without each signal: python -m benchmarks.recall LOCOMO.json"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from assistant import Message, load_settings
from assistant.inference.runtime import Runtime
from assistant.language.terms import terms
from assistant.memory.keywords import KeywordIndex
from assistant.memory.vectors import searchable_text
from assistant.recall.query import Query
from assistant.recall.search import Search
from assistant.recall.signals import WEIGHTS
from benchmarks.harness import new_vault, opened_search
from benchmarks.locomo_data import Case, Sample, read_samples

TOP = 10


def rankings(
    search: Search, query: Query, keywords: KeywordIndex, sample: Sample
) -> Iterator[tuple[str, Sequence[object]]]:
    """The best records by each method. Signals are left out before reranking, which would hide their loss."""
    best_by_keyword = np.argsort(-keywords.scores(set(terms(query.text))), kind="stable")[:TOP]
    yield "Keywords alone (BM25)", [sample.messages[row] for row in best_by_keyword]
    yield "Vectors alone", search.memory.nearest(query.text, sample.messages, TOP)
    yield "Dormouse", [hit.record for hit in search.find(query, TOP)]
    for name in sorted(WEIGHTS, key=lambda name: name != "reranker"):
        reduced = Search(search.memory, search.runtime, search.audience, {**WEIGHTS, name: 0})
        label = "Before reranking" if name == "reranker" else f"… without {name}"
        yield label, [hit.record for hit in reduced.candidates(query, TOP)]


def outcome(records: Sequence[object], case: Case) -> tuple[bool, bool, bool]:
    """Returns hit@3, hit@10 and all@10."""
    found = [isinstance(record, Message) and record.ref in case.evidence for record in records]
    return any(found[:3]), any(found), sum(found) == len(case.evidence)


def main() -> None:
    outcomes: defaultdict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)
    runtime = Runtime(load_settings())
    for sample in read_samples(Path(sys.argv[1])):
        keywords = KeywordIndex()
        for message in sample.messages:
            keywords.append(terms(searchable_text(message, (0, len(message.text)))))
        with new_vault(), opened_search(runtime) as search:
            search.memory.save_derived(sample.messages, [])
            for case in sample.cases:
                query = search.query(case.question, sample.asked_at.date())
                for method, records in rankings(search, query, keywords, sample):
                    outcomes[method].append(outcome(records, case))
    print(f"| {len(outcomes['Dormouse'])} questions | hit@3 | hit@10 | all@10 |\n|---|---|---|---|")
    for method, rows in outcomes.items():
        print(f"| {method} | {' | '.join(f'{mean(column):.3f}' for column in zip(*rows, strict=True))} |")


if __name__ == "__main__":
    main()
