"""A small classifier of anything that can be described by named numbers: logistic regression."""

from collections.abc import Callable, Mapping, Sequence

import msgspec
import numpy as np

from models.fitted import Fits

# Part of the cache's key: change it with the fit.
VERSION = 1
INVERSE_REGULARISATION = 1.0
_CONSTANT = ""

Features = Mapping[str, float]
Examples = Sequence[tuple[Features, str]]


class FeatureHead:
    def __init__(self, key: object, examples: Callable[[], Examples], fits: Fits) -> None:
        """`examples` gives (features, label), with three labels or more. `key` must change whenever they do."""
        stored = fits.get((VERSION, key, INVERSE_REGULARISATION), lambda: _fit(examples()))
        self._weights = msgspec.json.decode(stored, type=dict[str, dict[str, float]])

    def probabilities(self, features: Features) -> dict[str, float]:
        scores = np.array(
            [
                weights[_CONSTANT] + sum(value * weights.get(name, 0) for name, value in features.items())
                for weights in self._weights.values()
            ]
        )
        odds = np.exp(scores - scores.max())
        return dict(zip(self._weights, map(float, odds / odds.sum()), strict=True))


def _fit(examples: Examples) -> bytes:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    described, labels = zip(*examples, strict=True)
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=1000).fit(vectorizer.fit_transform(described), labels)
    names = [*vectorizer.feature_names_, _CONSTANT]
    rows = np.column_stack([model.coef_, model.intercept_]).round(3).tolist()
    return msgspec.json.encode(
        {str(label): dict(zip(names, row, strict=True)) for label, row in zip(model.classes_, rows, strict=True)}
    )
