"""The signals: reasons for which a passage may be wanted. Each is a number from 0 to 1 for every row of the index."""

import re
from collections.abc import Mapping

import numpy as np

from assistant.language.attributes import ATTRIBUTES
from assistant.language.cues import names
from assistant.language.terms import terms
from assistant.language.times.dates import without_dates
from assistant.memory.index import PassageRole
from assistant.recall.query import Query
from assistant.recall.view import View
from models.encoders import Vectors
from storage.records import Fact

SignalWeights = Mapping[str, float]
# docs/recall.md says what each signal is, and docs/benchmarks.md what each adds.
WEIGHTS: SignalWeights = {
    "meaning": 0.5,
    "keywords": 0.3,
    "neighbours": 0.6,
    "conversation": 0.5,
    "speaker": 0.3,
    "time": 0.7,
    "detail": 0.2,
    "topic": 0.5,
    "links": 0.3,
    "reranker": 0.35,
}
# Questions, replies and summaries echo the statement that is wanted, and must not crowd it out.
STANDING = {
    PassageRole.STATEMENT: 1.0,
    PassageRole.FACT: 1.0,
    PassageRole.MATERIAL: 0.8,
    PassageRole.DIGEST: 0.7,
    PassageRole.OVERVIEW: 0.6,
    PassageRole.REPLY: 0.5,
    PassageRole.QUESTION: 0.4,
    PassageRole.ECHO: 0.3,
}
STANDING_WHEN_ASKED_FOR = {
    "reply": {PassageRole.REPLY: 1.5, PassageRole.ECHO: 1.2},
    "overview": {PassageRole.OVERVIEW: 1.4, PassageRole.DIGEST: 1.2},
}
OUTDATED_STANDING = 0.7
# People tell of an event in the days after it.
TOLD_WITHIN_DAYS = 7
LINKED_FROM = 3
# The average similarity of a speaker who has said little is no guide.
SPEAKER_PRIOR_ROWS = 20
# A vault's only statement equals the average, and must still count as above average.
BELOW_THE_AVERAGE = 1e-5


def standing(view: View, query: Query) -> Vectors:
    """Returns the factor by which each row's score is multiplied, for the kind of passage and for being outdated."""
    by_role = STANDING | STANDING_WHEN_ASKED_FOR.get(query.request.intent, {})
    weights: Vectors = np.array([by_role.get(role, 0) for role in PassageRole], np.float32).take(view["role"])
    if not query.of_the_past:
        weights[view["outdated"]] *= OUTDATED_STANDING
    return weights


def signals(view: View, query: Query, similarity: Vectors, weights: SignalWeights) -> dict[str, Vectors]:
    """Returns each signal's unweighted value for every row, by the signal's name. The reranker comes later."""
    named = speakers_named(view, query.text)
    keywords = _scaled(view.keyword_scores(query.terms - set(terms(" ".join(named))) or query.terms))
    # A passage that has no vector yet stands on its keywords alone.
    meaning = np.where(similarity == 0, keywords, _above_the_usual(similarity, view))
    match = (bool(weights["meaning"]) * meaning + bool(weights["keywords"]) * keywords) / 2
    match *= np.minimum(standing(view, query), 1)
    return {
        "meaning": meaning,
        "keywords": keywords,
        "neighbours": _neighbours(match, view),
        "conversation": _best_in_conversation(match, view),
        "speaker": np.isin(view["speaker"], list(named.values())).astype(np.float32),
        "time": _in_period(view, query),
        "detail": np.add(view["names_something"], view["first_day"] > 0, dtype=np.float32) / 2,
        "topic": np.array([0, *map(query.request.share_of, ATTRIBUTES)], np.float32).take(view["attribute"]),
        "links": _links(match, view, query),
    }


def speakers_named(view: View, text: str) -> dict[str, int]:
    words = set(re.findall(r"\w+", text.casefold()))
    return {name: number for name, number in view.speakers.items() if words & set(re.findall(r"^\w+", name.casefold()))}


def _scaled(scores: Vectors) -> Vectors:
    return scores / (scores.max() or 1)


def _above_the_usual(similarity: Vectors, view: View) -> Vectors:
    """Returns how far each row's similarity exceeds the usual similarity, scaled from 0 to 1.

    Each speaker has a usual similarity of their own, since a name in the query raises all that they said.
    """
    embedded = similarity != 0
    usual = similarity.sum() / max(np.count_nonzero(embedded), 1) - BELOW_THE_AVERAGE
    excess = (similarity - usual) * embedded
    if view.speakers:
        counts = np.bincount(view["speaker"]) + SPEAKER_PRIOR_ROWS
        excess -= (np.bincount(view["speaker"], excess) / counts).astype(np.float32)[view["speaker"]]
    return _scaled(np.maximum(excess, 0))


def _neighbours(match: Vectors, view: View) -> Vectors:
    """Credits each row with the matches of the rows around it.

    An answer rarely repeats the words of its question, or of the remark that follows the answer.
    """
    previous = view["previous"]
    credit: Vectors = 0.5 * (match * view["asks"])[previous] + 0.3 * match[previous][previous]
    credit += 0.4 * match[view["following"]]
    return credit


def _best_in_conversation(match: Vectors, view: View) -> Vectors:
    best = np.zeros(view["conversation"].max() + 1, np.float32)
    np.maximum.at(best, view["conversation"], match)
    return best.take(view["conversation"])


def _in_period(view: View, query: Query) -> Vectors:
    if not query.period:
        return np.zeros(len(view), np.float32)
    first, last = (day.toordinal() for day in query.period)
    told = (view["said"] >= first) & (view["said"] <= last + TOLD_WITHIN_DAYS * (not query.anchor))
    # A whole year overlaps almost any period, so it earns less.
    closeness = np.where(view["last_day"] - view["first_day"] > max(last - first, 31), np.float32(0.5), np.float32(1))
    credit: Vectors = np.maximum(told, closeness * ((view["first_day"] <= last) & (view["last_day"] >= first)))
    return credit


def _links(match: Vectors, view: View, query: Query) -> Vectors:
    """Credits what else the user said of the people, places and things in the best matches: one hop in the graph."""
    credit, own = np.zeros(len(match), np.float32), view["speaker"] == 0
    for row in np.argpartition(-match, min(LINKED_FROM, len(match) - 1))[:LINKED_FROM]:
        if match[row] > 0 and own[row]:
            record = view.record_at(row)
            linked = (record.subject, *record.mentions) if isinstance(record, Fact) else ()
            entities = set(terms(" ".join([*linked, *names(without_dates(view.text_at(row)))]))) - query.terms
            if entities:
                credit = np.maximum(credit, match[row] * _scaled(view.keyword_scores(entities) * own))
    return credit
