"""What a request to forget searches for, and whether a text or a label holds that."""

import re
from collections.abc import Callable, Sequence

from assistant.base.errors import InputError
from assistant.language.folding import folded
from assistant.language.naming import finder_of
from assistant.language.terms import phrase_finder, terms

_BETWEEN_WORDS = re.compile(r"[-_./\\+]+|(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)")


class Sought:
    """A text, the names of a person, and the subject of a wish. Any of them may be missing."""

    def __init__(self, text: str | None, inside_words: bool, names: set[str], subject: str) -> None:
        if any(one is not None and not folded(one) for one in (text, *names)):
            raise InputError("Say what to forget: an empty text would match everything.")
        self.subject = set(terms(subject))
        self._finders: list[Callable[[str], bool]] = []
        if text:
            self._finders.append(phrase_finder(text, inside_words=inside_words))
        if names:
            self._finders.append(finder_of(names))
        self._spaced_names = finder_of({_spaced(name).strip() or name for name in names}) if names else None

    def __bool__(self) -> bool:
        return bool(self._finders or self.subject)

    def is_spelt_in(self, text: str) -> bool:
        """Whether `text` holds the text or one of the names."""
        return any(finds(text) for finds in self._finders)

    def is_in(self, text: str) -> bool:
        """Whether `text` holds the text, one of the names, or every word of the subject."""
        return self.is_spelt_in(text) or (bool(self.subject) and self.subject <= set(terms(text)))

    def is_in_name(self, name: str) -> bool:
        """Like `is_in`, for the name of a file, in which words are run together: "chat_with_dan", "DanChat2"."""
        return self.is_in(name) or self.is_in(_spaced(name))

    def is_in_label(self, label: str) -> bool:
        """Like `is_in_name`, but takes any word that could be the name for it, since renaming loses nothing."""
        return self.is_in_name(label) or bool(self._spaced_names and self._spaced_names(_spaced(label).title()))


def parts_holding(parts: Sequence[str], joiner: str, holds: Callable[[str], bool]) -> set[str]:
    """Returns the parts of a path or a heading that hold something, alone or between them."""

    def run_holds(start: int, end: int) -> bool:
        return start < end and holds(joiner.join(parts[start:end]))

    found: set[str] = set()
    start = 0
    while run_holds(start, len(parts)):
        end = next(end for end in range(start + 1, len(parts) + 1) if run_holds(start, end))
        first = next(first for first in reversed(range(start, end)) if run_holds(first, end))
        found.update(parts[first:end])
        start = end
    return found


def _spaced(label: str) -> str:
    return _BETWEEN_WORDS.sub(" ", label)
