"""The search index as one audience may see it. The ranking reads the index only through a `View`."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from assistant.memory.index import COLUMNS, Index, PassageRole
from assistant.memory.privacy import Audience, withheld_in
from assistant.memory.store import Memory
from models.encoders import Vectors
from storage.records import Record, Span


class View:
    """Every row of the index. `view[name]` is one of the `COLUMNS`, as an array."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.speakers: Mapping[str, int] = index.speakers

    def __len__(self) -> int:
        return len(self["role"])

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._index[column]

    def passage_at(self, row: int) -> tuple[Record, Span]:
        return self._index.record_at(row), self._index.passages[row][1]

    def record_at(self, row: int) -> Record:
        return self.passage_at(row)[0]

    def text_at(self, row: int) -> str:
        record, passage = self.passage_at(row)
        return record.text[slice(*passage)]

    def keyword_scores(self, terms: Collection[str]) -> Vectors:
        return self._index.keywords.scores(terms)

    def similarities(self, vector: Vectors) -> Vectors:
        return self._index.vectors.similarities(vector, len(self._index.passages))


class PartialView(View):
    """The index as if the records `withheld` had never been added.

    Dropping those records from the results would not do, since signals weigh each row against the other rows.
    """

    def __init__(self, index: Index, withheld: Collection[str]) -> None:
        super().__init__(index)
        self._left_out = np.zeros(len(index.passages), np.bool_)
        self._left_out[[row for id_ in withheld for row in index.rows_of(id_)]] = True
        self._kept = np.flatnonzero(~self._left_out)
        self._columns = {name: index[name][self._kept] for name in COLUMNS}
        self._columns |= {name: self._bridged(index[name]) for name in ("previous", "following")}
        # A fact has the neighbours that its message had when the fact was added.
        self["following"][(self["role"] == PassageRole.FACT) & (self["following"] > np.arange(len(self)))] = 0
        heard = set(np.unique(self["speaker"]).tolist())
        self.speakers = {name: number for name, number in index.speakers.items() if number in heard}

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column]

    def passage_at(self, row: int) -> tuple[Record, Span]:
        return super().passage_at(self._kept[row])

    def keyword_scores(self, terms: Collection[str]) -> Vectors:
        return self._index.keywords.scores(terms, self._left_out)[self._kept]

    def similarities(self, vector: Vectors) -> Vectors:
        return super().similarities(vector)[self._kept]

    def _bridged(self, neighbours: NDArray[np.intp]) -> NDArray[np.intp]:
        """Returns each kept row's nearest kept neighbour, as a row of this view."""
        while (gaps := self._left_out[neighbours]).any():
            neighbours = np.where(gaps, neighbours[neighbours], neighbours)
        return np.searchsorted(self._kept, neighbours[self._kept])


@contextmanager
def view_for(audience: Audience, memory: Memory) -> Iterator[View]:
    """Lends what `audience` may see of the search index, for the length of a snapshot."""
    with memory.index() as index:
        yield memory.cached(_view_for_others) if audience.withheld_in(memory) else View(index)


def _view_for_others(memory: Memory) -> View:
    with memory.index() as index:
        return PartialView(index, withheld_in(memory))
