"""Finds a `private` property near the top of a note, where no front matter could be made out around it."""

import re
from itertools import islice

from assistant.importing.formats.hidden import without_comments

SWITCH = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(("false", "no", "n", "off", "0"), False)
TOP_LINES, TOP_CHARACTERS = 10, 20_000

# A line of prose is captured. Properties, with the lists under them, and lines without words are passed over.
_LINE = re.compile(r"""^[ \t"'{]*\w[\w-]*["']?[ \t]*[:=].*(?:\n[ \t-].*)*|^(?P<prose>.*\w.*)""", re.MULTILINE)
_KEY = re.compile(r"""(?<![^\W_])(?<!\w[-_])(?P<key>private)["'*_`]*[ \t]*[:=]+""", re.IGNORECASE)
_BEFORE_A_KEY = re.compile(r"[\W_]*|.*(?:\{|[:={].*[,;])\W*")
_END_OF_VALUE = re.compile(r"[,;}]|\s#|-->|%%")
_FENCE = re.compile(r"^[ \t]*([-+;=—])\1\1", re.MULTILINE)
_WITHOUT_A_COLON = re.compile(r"^[^\w\n]{0,20}private[^\w\n]{1,9}(?:true|yes)[^\w\n]*$", re.IGNORECASE | re.MULTILINE)


def has_stray_mark(text: str) -> bool:
    """Whether the top of `text` gives `private` a value that is not plainly false. Comments do not push it down."""
    start = text.lstrip()[:TOP_CHARACTERS]
    tops = {_top_of(start), _top_of(without_comments(start)[0])}
    return any(_WITHOUT_A_COLON.search(top) or any(map(_is_a_mark, _KEY.finditer(top))) for top in tops)


def _top_of(text: str) -> str:
    """Returns `text` as far as its first few lines of prose reach, so that a head of any length is within."""
    beyond = islice((line.start() for line in _LINE.finditer(text) if line["prose"]), TOP_LINES, None)
    return text[: next(beyond, None)]


def _is_a_mark(key: re.Match[str]) -> bool:
    """Tells a property from prose such as "Keep this private: it matters" and "Private: see below"."""
    above, _, before = key.string[: key.start()].rpartition("\n")
    value, below, *_ = *key.string[key.end() :].split("\n", 2), ""
    is_fenced = bool(_FENCE.search(above))
    words = _words(value)
    if not words and below[:1].isspace() and (is_fenced or SWITCH.get("".join(_words(below)))):
        words = _words(below)
    if not words or SWITCH.get(" ".join(words)) is False:
        return False
    if not _BEFORE_A_KEY.fullmatch(before[-200:]):
        return bool(SWITCH.get(" ".join(words)))
    is_a_sentence = key["key"].istitle() and len(words) > 1 and not SWITCH.get(words[0])
    return is_fenced or not is_a_sentence


def _words(value: str) -> list[str]:
    return re.findall(r"[^\s\"'*_`.\[\]]+", _END_OF_VALUE.split(value, 1)[0].lower())
