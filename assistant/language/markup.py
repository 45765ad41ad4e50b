"""Reads a text as Markdown shows it, so that emphasis, links and quotation hide no phrase from a search."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from assistant.language.folding import folded

# An indent is more often a list than code.
_MARKDOWN = MarkdownIt("commonmark").enable("strikethrough").disable(["code", "html_block"])
_MARK = re.compile(r"[*_~=`>\[\\]")
_NOT_OF_A_WORD = re.compile(r"[\W_]+")
_TIMES = re.compile(r"(?<=\d)\*+(?=\d)")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=]+)(?<=\S)==")
_BETWEEN_BLOCKS = " ¶ "  # the items of a list do not make one phrase


def readings(text: str, phrases: Iterable[str]) -> Iterator[str]:
    """Yields `text` as written, and then as shown. Parsing is slow, so only a text with a phrase's words is parsed."""
    yield text
    if _MARK.search(text):
        letters = _NOT_OF_A_WORD.sub("", folded(text))
        if any(all(word in letters for word in _NOT_OF_A_WORD.split(folded(phrase))) for phrase in phrases):
            yield _shown(text)


def _shown(text: str) -> str:
    source = _TIMES.sub(lambda stars: r"\*" * len(stars[0]), _HIGHLIGHT.sub(r"\1", text))
    return _BETWEEN_BLOCKS.join(
        "".join(
            " " if token.type.endswith("break") else token.content
            for token in block.children
            if token.type != "html_inline"
        )
        for block in _MARKDOWN.parse(source)
        if block.children
    )
