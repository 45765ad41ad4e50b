"""Lets a strict JSON parser read the `NaN` and `Infinity` that Python and other programs write."""

import re

_NON_NUMBER = re.compile("NaN|-?Infinity")
# A piece of text that ends in one of these may have been cut within such a word.
WITHIN_A_NON_NUMBER = tuple("-NaInfit")


class NonNumbers:
    """Replaces those words with `null`, outside strings, in one JSON text that may come in pieces."""

    def __init__(self) -> None:
        self._in_string = False

    def nulled(self, piece: str) -> str:
        """Returns the next piece with the words replaced. No piece may end within a word or an escape."""
        parts, done = [], 0
        for word in _NON_NUMBER.finditer(piece) if "NaN" in piece or "Infinity" in piece else ():
            parts.append(self._passed(piece[done : word.start()]))
            parts.append(word[0] if self._in_string else "null")
            done = word.end()
        return "".join([*parts, self._passed(piece[done:])])

    def _passed(self, text: str) -> str:
        self._in_string ^= text.replace("\\\\", "").replace('\\"', "").count('"') % 2 == 1
        return text
