"""Finds which of a few records the user's words mean."""

from collections.abc import Callable, Sequence

from assistant.base.text import one_line
from assistant.language.terms import terms
from assistant.tools.calls import Refusal
from storage.records import R

LEAST_SHARE = 0.5


def meant_by(words: str, among: Sequence[R], described: Callable[[R], str] = lambda record: record.text) -> R | None:
    """Returns the record that best matches `words`, or None. Raises Refusal rather than guess between equal matches."""
    if exact := [record for record in among if record.text.casefold() == words.casefold()]:
        best = exact
    else:
        wanted = set(terms(words))
        shared = [len(wanted.intersection(terms(described(record)))) for record in among]
        least = max(*shared, LEAST_SHARE * len(wanted) + 0.1, 1) if shared else 1
        best = [record for record, count in zip(among, shared, strict=True) if count >= least]
    if len(best) > 1:
        options = " or ".join(f"“{one_line(described(record), 80)}”" for record in best[:4])
        raise Refusal(f"That could be {options}, so nothing was changed. Say which.", best[:4])
    return best[0] if best else None
