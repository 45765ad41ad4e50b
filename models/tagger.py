"""Labels each word of a sentence: a conditional random field, over features that the caller chooses."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Lock

import pycrfsuite

from models.fitted import Fits

Features = Sequence[Sequence[str]]  # for each word
Example = tuple[Features, Sequence[str]]
SETTINGS = {"c1": 0.02, "c2": 0.3, "max_iterations": 60, "feature.minfreq": 2, "feature.possible_transitions": True}


class Tagger:
    def __init__(self, key: object, examples: Callable[[], Iterable[Example]], fits: Fits) -> None:
        """`key` must change whenever the examples do."""
        self._model = fits.get((key, SETTINGS), lambda: _fit(examples()))  # the tagger does not copy it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        self._tagging = Lock()

    def tag(self, features: Features) -> list[tuple[str, dict[str, float]]]:
        """Returns, for each word, its label in the likeliest sequence, and the probability of each label."""
        with self._tagging:
            labels = self._tagger.labels()
            return [
                (best, {label: self._tagger.marginal(label, place) for label in labels})
                for place, best in enumerate(self._tagger.tag(features))
            ]


def _fit(examples: Iterable[Example]) -> bytes:
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for features, labels in examples:
        trainer.append(features, labels)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(file := Path(folder) / "tagger"))
        return file.read_bytes()
