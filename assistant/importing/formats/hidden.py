"""Takes out of Markdown what its reader never sees: comments, embedded data, and the workings of a drawing."""

import re
from bisect import bisect_right
from itertools import accumulate

from markdown_it import MarkdownIt

BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).disable("inline")
_CLOSING = {"%%": "%%", "<!--": "-->"}
# Escapes and inline code are matched so as to be passed over.
_OPENING = re.compile(
    r"\\(?P<escaped>%%)|\\.|(?<!`)(?P<ticks>`{1,9})(?!`)[^\n]{1,2000}?(?<!`)(?P=ticks)(?!`)|(?P<mark>%%|<!--)"
)
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]", re.MULTILINE)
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
    code, done, position = _Code(text, 0), 0, 0
    closable = dict(_CLOSING)
    while opening := _OPENING.search(text, position):
        mark, position = opening["mark"] or opening["escaped"], opening.end()
        if not mark or code.holds(start := position - len(mark), mark):
            continue
        if opening["escaped"] and not _is_closed_later(text, position, code):
            continue
        if mark in closable and (end := text.find(closable[mark], position)) >= 0:
            position = end + len(closable[mark])
        elif text[start - 1 : start] in ("", "\n"):
            position = len(text)
        else:
            closable.pop(mark, None)
            continue
        shown.append(text[done:start])
        done = position
        if code.is_fenced(position):  # a fence within the comment opens nothing
            code = _Code(text, position)
    return "".join([*shown, text[done:]]), len(shown)


class _Code:
    """The blocks of code in a text, after `start`. An indented list is none, whatever CommonMark says."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._fenced: list[int] = []  # where each block begins and ends, in order
        self._indented: list[int] = []
        starts = list(accumulate((len(line) + 1 for line in text[start:].split("\n")), initial=start))
        for token in BLOCKS.parse(text[start:]):
            if token.type == "fence" and token.map:
                self._fenced += (starts[line] for line in token.map)
            elif token.type == "code_block" and token.map and not _LIST_ITEM.search(token.content):
                self._indented += (starts[line] for line in token.map)

    def is_fenced(self, position: int) -> bool:
        return bisect_right(self._fenced, position) % 2 == 1

    def holds(self, position: int, mark: str) -> bool:
        """Whether a mark is code. People indent prose too, so there a whole comment after a space is not."""
        if (edge := bisect_right(self._indented, position)) % 2 == 0:
            return self.is_fenced(position)
        follows_a_space = self._text[position - 1].isspace()
        return not follows_a_space or self._text.find(_CLOSING[mark], position + len(mark), self._indented[edge]) < 0


def _is_closed_later(text: str, position: int, code: _Code) -> bool:
    """Whether a later `%%` lacks a partner, so that the one before `position` opens a comment despite its backslash.

    That backslash may end a path. Whoever means it as an escape, as the Markdown export does, escapes every `%%`.
    """
    count = 0
    for later in _OPENING.finditer(text, position):
        if later["escaped"] or (count % 2 and text.find("\n\n", position, later.start()) >= 0):
            break
        if later["mark"] == "%%" and not code.holds(later.start(), "%%"):
            count += 1
        position = later.end()
    return count % 2 == 1
