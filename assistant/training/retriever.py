"""Learns this user's ranking from questions whose answering source is known."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.store import Memory
from assistant.recall.query import Query, understand
from assistant.recall.ranking import best_first
from assistant.recall.signals import WEIGHTS, signals, standing
from assistant.recall.tuning import BLOB, Tuning, tuning_of
from assistant.recall.view import View
from assistant.sleep.task import SleepContext, Task
from assistant.training import examples
from assistant.training.gate import noise_in
from assistant.training.split import first_recallable, is_held_out
from storage.records import Example, Experience, Message

STEP = "ranking"
# Made-up questions say little about the signals for times and topics.
LEARNT = ("meaning", "keywords", "neighbours", "conversation", "speaker", "detail", "links")
FEWEST_TAUGHT, FEWEST_HELD_OUT, MOST_PAIRS, NEW_PAIRS = 60, 20, 600, 25
RIVALS, RANKS_THAT_COUNT = 50, 10
SHARPNESS = 8.0
# The pull towards the default weights. Made-up questions echo their source's words, and would overrate keywords.
PULL_IF_MADE_UP, PULL_IF_THE_USERS_OWN = 30.0, 3.0
RIDGE, SHARE_OF_THE_TRANSFORM = 3.0, 0.3
WEIGHT_OF_THE_USERS_OWN = 3.0


@dataclass(frozen=True)
class Pair:
    """A question, and the record that recall should find for it."""

    question: str
    wanted: str  # the id of the message or the note that answers the question
    basis: Example | Experience

    @property
    def is_the_users(self) -> bool:
        return isinstance(self.basis, Experience) or self.basis.form == "opened"

    @property
    def weight(self) -> float:
        return WEIGHT_OF_THE_USERS_OWN if self.is_the_users else 1.0


def pending(context: SleepContext) -> list[Task]:
    pairs = list(_pairs(context.memory)) if context.settings.training.ranking else []
    held_out = sum(is_held_out(pair.wanted) for pair in pairs)
    if held_out < FEWEST_HELD_OUT or len(pairs) - held_out < FEWEST_TAUGHT:
        return []
    last = state_of(context.memory, STEP, context.runtime.embedder.name)
    is_due = last is None or abs(len(pairs) - int(last)) >= NEW_PAIRS
    return [Task(f"{STEP} {len(pairs)}", [pairs[-1].basis], partial(_learn, context, pairs))] if is_due else []


def _pairs(memory: Memory) -> Iterator[Pair]:
    for example in examples.usable(memory):
        if example.form not in ("unknown", "task"):
            yield Pair(example.text, example.sources[0], example)
    for case in memory.all(Experience):
        reply = memory.get(case.sources[1]) if case.outcome == "success" and case.sources[1:] else None
        if isinstance(reply, Message) and (cited := first_recallable(memory, reply.sources)):
            yield Pair(case.text, cited, case)


def _learn(context: SleepContext, everything: Sequence[Pair]) -> None:
    memory, embedder = context.memory, context.runtime.embedder.name
    pairs = sorted(everything, key=lambda pair: (pair.weight, pair.basis.at))[-MOST_PAIRS:]
    asked = [(pair, understand(pair.question, pair.basis.at.date(), context.runtime)) for pair in pairs]
    taught = [(pair, query) for pair, query in asked if not is_held_out(pair.wanted)]
    held_out = [(pair, query) for pair, query in asked if is_held_out(pair.wanted)]
    learnt = _fitted(memory, embedder, taught)
    before, after = (
        [_reciprocal_rank(memory, pair, query, tuning) for pair, query in held_out]
        for tuning in (tuning_of(memory, embedder), learnt)
    )
    noise, found = noise_in(before, after), [sum(map(bool, ranks)) for ranks in (before, after)]
    is_better = fmean(after) - fmean(before) > noise and found[1] >= found[0]
    outcome = (
        f"{'A new ranking is in use' if is_better else 'The ranking stays as it was'}. On {len(held_out)} held-out "
        f"questions, mean reciprocal rank {fmean(before):.2f} → {fmean(after):.2f} (noise {noise:.2f}); "
        f"among the first ten {found[0]} → {found[1]}."
    )
    basis = [pair.basis for pair in pairs]
    with memory.vault() as vault:
        if all(memory.get(pair.basis.id) and memory.get(pair.wanted) for pair in pairs):
            if is_better:
                sources = {id_ for pair, _ in taught for id_ in (pair.wanted, pair.basis.id, *pair.basis.sources)}
                vault.put_blob(BLOB, learnt.encoded(), sources)
            # Whatever deletes the ranking drops the mark too, so that the ranking is learnt again.
            in_use = filter(None, map(memory.get, vault.blobs[BLOB].sources if BLOB in vault.blobs else ()))
            mark = checkpoint(STEP, embedder, [*basis, *in_use], str(len(everything)))
            context.commit([mark, context.change("trained", outcome, taught[-1][0].basis.id)], [])


def _fitted(memory: Memory, embedder: str, taught: Sequence[tuple[Pair, Query]]) -> Tuning:
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    contests = [(pair.weight, *found) for pair, query in taught if (found := _contest(memory, pair, query))]
    usual = np.array([WEIGHTS[name] for name in LEARNT])
    pull = fmean(
        [PULL_IF_THE_USERS_OWN if pair.is_the_users else PULL_IF_MADE_UP for pair, _ in taught],
        [pair.weight for pair, _ in taught],
    )

    def loss(logs: NDArray[np.float64]) -> float:
        weights = np.append(usual * np.exp(logs), 1.0) * SHARPNESS
        missed = (
            own * (logsumexp(parts @ weights) - logsumexp(parts[hits] @ weights)) for own, parts, hits in contests
        )
        return float(sum(missed) + pull * np.sqrt(len(contests)) * logs @ logs)

    weights = usual * np.exp(minimize(loss, np.zeros(len(LEARNT)), method="L-BFGS-B").x)
    weights *= usual.sum() / weights.sum()  # the thresholds of answering go by the scale
    queries = np.array([query.vector for _, query in taught])
    wanted = (memory.get(pair.wanted) for pair, _ in taught)
    answers = np.array(
        [memory.vector_of(record) if record else query for record, query in zip(wanted, queries, strict=True)]
    )
    # What all questions lack alike would only favour the passages that were taught.
    shifts = (answers - queries) - (answers - queries).mean(0)
    transform = np.linalg.solve(queries.T @ queries + RIDGE * np.eye(queries.shape[1]), queries.T @ shifts)
    transform = (SHARE_OF_THE_TRANSFORM * transform).astype(np.float32)
    return Tuning.of(embedder, dict(zip(LEARNT, weights.tolist(), strict=True)), transform)


def _contest(memory: Memory, pair: Pair, query: Query) -> tuple[NDArray[np.float32], NDArray[np.bool_]] | None:
    """Returns a table of the leading rows and the wanted rows, and a mask of the wanted. None if no row is wanted.

    The table has a column for each learnt signal, and a last column for the weighted sum of the other signals.
    """
    parts, wanted = _parts(memory, pair, query, None)
    fixed = sum(WEIGHTS[name] * part for name, part in parts.items() if name not in LEARNT)
    table = np.column_stack([*(parts[name] for name in LEARNT), fixed])
    scores = table @ np.array([*(WEIGHTS[name] for name in LEARNT), 1], np.float32)
    rows = sorted({*itertools.islice(best_first(scores), RIVALS), *wanted})
    return (table[rows], np.isin(rows, wanted)) if wanted else None


def _reciprocal_rank(memory: Memory, pair: Pair, query: Query, tuning: Tuning | None) -> float:
    parts, wanted = _parts(memory, pair, query, tuning)
    weights = tuning.over(WEIGHTS) if tuning else WEIGHTS
    scores = np.sum([weights[name] * part for name, part in parts.items()], axis=0)
    leading = itertools.islice(best_first(scores), RANKS_THAT_COUNT)
    return next((1 / place for place, row in enumerate(leading, 1) if row in wanted), 0.0)


def _parts(
    memory: Memory, pair: Pair, query: Query, tuning: Tuning | None
) -> tuple[dict[str, NDArray[np.float32]], list[int]]:
    """Returns each signal times each row's standing, and the index rows of the wanted record and of its facts."""
    with memory.index() as index:
        similarity = index.vectors.similarities(
            tuning.moved(query.vector) if tuning else query.vector, len(index.passages)
        )
        factors = standing(View(index), query)
        parts = {name: part * factors for name, part in signals(View(index), query, similarity, WEIGHTS).items()}
        return parts, [row for id_ in (pair.wanted, *index.facts_of(pair.wanted)) for row in index.rows_of(id_)]
