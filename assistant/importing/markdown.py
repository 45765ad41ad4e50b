"""Reads Markdown as Obsidian writes it, into a section for each heading."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from markdown_it import MarkdownIt

from assistant.base.text import one_line
from assistant.importing import front_matter
from assistant.importing.document import Document, Section, day_in, pieces, text_of
from assistant.importing.files import SourceFile

LONGEST_HEADING = 200
_BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).disable("inline")
_CODE_OR_LINK = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|!?\[\[(?! )(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n]{1,300}))?\]\]",
    re.DOTALL,
)


def read(file: SourceFile) -> Document:
    properties, body = front_matter.split_off(text_of(file))
    sections = []
    for headings, text in [(["Properties"], properties.others), *_under_headings(body)]:
        heading = _plain(" › ".join(filter(None, headings)))[0] or None
        at = next(filter(None, map(day_in, reversed(headings))), None)
        for piece in pieces(text):
            plain, links = _plain(piece)
            sections.append(Section(plain, heading, links=tuple(dict.fromkeys([*links, *properties.names])), at=at))
    sections = [section for section in sections if section.text.strip()]
    return Document(sections, properties.at or day_in(file.name), properties.own, properties.private)


def _under_headings(body: str) -> Iterator[tuple[list[str], str]]:
    """Yields each stretch of text with the headings above it.

    A heading with nothing under it becomes its own text, so that no words are lost.
    """
    lines, tokens = body.split("\n"), _BLOCKS.parse(body)
    headings = [
        (int(token.tag[1]), tokens[number + 1].content, token.map[0], token.map[1])
        for number, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    above: dict[int, str] = {}
    for (level, title, _, start), (next_level, _, end, _) in pairwise(
        [(0, "", 0, 0), *headings, (0, "", len(lines), 0)]
    ):
        above = {outer: name for outer, name in above.items() if outer < level}
        above[level] = one_line(title, LONGEST_HEADING)
        text = "\n".join(lines[start:end])
        # A rule straight under a paragraph makes the whole paragraph a heading.
        is_text = len(title) > LONGEST_HEADING or (not text.strip() and next_level <= level)
        yield list(above.values()), f"{title}\n\n{text}" if is_text else text


def _plain(text: str) -> tuple[str, list[str]]:
    """Returns `text` with each [[link]] as Obsidian shows it, and the names of the linked notes."""
    links = []

    def shown(match: re.Match[str]) -> str:
        if not match["target"]:
            return match[0]
        name = PurePosixPath(match["target"].partition("#")[0]).name.strip()
        links.append(name)
        is_embedded = match[0].startswith("!")  # in an embed, what follows the bar is a size
        return (not is_embedded and match["alias"]) or match["target"].lstrip("#").replace("#", " › ")

    return _CODE_OR_LINK.sub(shown, text), list(filter(None, links))
