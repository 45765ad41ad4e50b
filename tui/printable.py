import re

# Control characters other than tab and newline, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub("", text)
