"""Takes out of Markdown what its reader never sees: comments, embedded data, and the workings of a drawing."""

import re
from bisect import bisect_right
from itertools import accumulate

from markdown_it import MarkdownIt

BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).disable("inline")
_CLOSING = {"%%": "%%", "<!--": "-->"}
# Escapes and inline code are matched so as to be passed over.
_OPENING = re.compile(r"\\.|(?<!`)(`{1,9})(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)|(?P<mark>%%|<!--)")
_DATA = re.compile(r"(?<=data:)([\w.+/-]{0,80})(?:;[\w=-]{1,40})*;base64,[A-Za-z0-9+/=]{100,}")
_WORKINGS = re.compile(
    r"^```(?:compressed-)?json\n.*?(?:^```|\Z)"
    r"|^(?:%%|==⚠[^\n]*|#+ (?:Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing))[ \t]*$"
    r"|^(?:[0-9a-f]{40}|\w{8}): (?=\[\[|https?:|\$\$)"
    r"| \^[\w-]{8,}$",
    re.MULTILINE | re.DOTALL,
)


def words_of_drawing(body: str) -> str:
    """Returns the labels, links and notes of an Excalidraw drawing, without its shapes and ids."""
    return re.sub(r"\n{3,}", "\n\n", _WORKINGS.sub("", body))


def without_data(text: str) -> str:
    """Shortens each picture or file that is embedded as base64 to its type."""
    return _DATA.sub(r"\1", text)


def without_comments(text: str) -> tuple[str, int]:
    """Returns `text` without Obsidian's and HTML's comments, and how many there were. Code has no comments.

    A comment that opens a line and is never closed hides the rest, as it does in Obsidian.
    """
    if not any(mark in text for mark in _CLOSING):
        return text, 0
    shown: list[str] = []
    code, done, position = _edges_of_code(text, 0), 0, 0
    closable = dict(_CLOSING)
    while opening := _OPENING.search(text, position):
        mark, position = opening["mark"], opening.end()
        if not mark or bisect_right(code, opening.start()) % 2:
            continue
        if mark in closable and (end := text.find(closable[mark], position)) >= 0:
            position = end + len(closable[mark])
        elif text[opening.start() - 1 : opening.start()] in ("", "\n"):
            position = len(text)
        else:
            closable.pop(mark, None)
            continue
        shown.append(text[done : opening.start()])
        done = position
        if bisect_right(code, position) % 2:  # a fence within the comment opens nothing
            code = _edges_of_code(text, position)
    return "".join([*shown, text[done:]]), len(shown)


def _edges_of_code(text: str, start: int) -> list[int]:
    """Returns where each block of code after `start` begins and ends, in order."""
    starts = list(accumulate((len(line) + 1 for line in text[start:].split("\n")), initial=start))
    blocks = (token.map for token in BLOCKS.parse(text[start:]) if token.type in ("fence", "code_block"))
    return [starts[line] for lines in blocks if lines for line in lines]
