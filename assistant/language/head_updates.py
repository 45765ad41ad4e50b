"""Updates the head of acts from one message that it misread."""

import math
from collections.abc import Iterable

from assistant.language import features, training_rows
from assistant.language.clause import Clause
from storage.records import Weight

# The log-odds that the message is given for its act. A like message lacks some of its features, and so gets less.
MARGIN, CERTAINLY = 4.0, 12.0
LEAST_CHANCE = 1e-9


def weights_for(clause: Clause, chance: float) -> tuple[Weight, ...]:
    """Returns the weights to add, so that the clause is read as its act, which it now has that `chance` of.

    Only features that no row of another act has are raised. So the head loses none of its own rows, by construction.
    """
    own = set(features.act_features(clause.text))
    for text, act in training_rows.act_examples():
        if act != clause.act:
            own.difference_update(features.act_features(text))
    # A weight on the subject would sway every message on that subject, whatever it asks for.
    # The tagger takes a verb that it has never seen for the subject, so the first word counts, in its place.
    opening = (each for each in features.act_features(f"{clause.text.split()[0]} §") if each.startswith("^"))
    raised = sorted(own.intersection([*opening, *features.act_features(_without_the_subject(clause))]))
    needed = MARGIN - math.log(max(chance, LEAST_CHANCE) / max(1 - chance, LEAST_CHANCE))
    return tuple((clause.act, feature, needed / len(raised)) for feature in raised if needed > 0)


def forcing(act: str, text: str) -> list[Weight]:
    """Returns weights by which `text` is read as `act` for certain. They are for one reading, and not to be kept."""
    return [(act, feature, CERTAINLY) for feature in set(features.act_features(text))]


def with_weights(chances: dict[str, float], text: str, weights: Iterable[Weight]) -> dict[str, float]:
    present, gains = set(features.act_features(text)), dict.fromkeys(chances, 0.0)
    for act, feature, weight in weights:
        if feature in present and act in gains:
            gains[act] += weight
    most = max(gains.values())
    odds = {act: max(chance, LEAST_CHANCE) * math.exp(gains[act] - most) for act, chance in chances.items()}
    return {act: each / sum(odds.values()) for act, each in odds.items()}


def _without_the_subject(clause: Clause) -> str:
    subject = ("what", "items", "when")
    return " ".join("§" if word.role in subject else clause.text[word.start : word.end] for word in clause.words)
