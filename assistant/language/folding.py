"""Folds away the differences that people neither see nor type: white space, quotation marks, dashes, case, accents."""

import re
import unicodedata

from anyascii import anyascii

_ACCENT = re.compile("[\u0300-\u036f]")
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"  # the soft hyphen, and marks of no width
_BLOCKS = (range(0x20, 0x300), range(0x1D00, 0x2220), range(0x2C60, 0x2E60), range(0xA720, 0xA800))
_NAMES = {chr(code): unicodedata.name(chr(code), "") for block in _BLOCKS for code in block}
_PUNCTUATION = str.maketrans(
    {mark: "'" for mark, name in _NAMES.items() if "QUOTATION MARK" in name or mark in "`´ʻʼ′″"}
    | {mark: "-" for mark in _NAMES if unicodedata.category(mark) == "Pd" or mark == "−"}
    | dict.fromkeys(_INVISIBLE, "")
)
# Only Latin letters are spelt in ASCII. In other scripts, that would make different words the same.
_SPELLINGS = _PUNCTUATION | str.maketrans(
    {letter: anyascii(letter) for letter, name in _NAMES.items() if name.startswith("LATIN") and not letter.isascii()}
)


def folded(text: str) -> str:
    """Returns the form of `text` in which searching and forgetting compare it: "Łódź" gives "lodz"."""
    return plain(text).casefold()


def plain(text: str) -> str:
    """Folds all but the case, by which a name can be told from a word."""
    text = text.translate(_PUNCTUATION)
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text.translate(_SPELLINGS))
    return " ".join(text.split())
