"""Reads Markdown as Obsidian writes it, into a section for each heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from assistant.base.text import one_line
from assistant.importing.days import day_of_heading, day_of_name
from assistant.importing.document import Document, Section, pieces
from assistant.importing.files import SourceFile
from assistant.importing.formats import front_matter
from assistant.importing.formats.hidden import BLOCKS, without_comments, without_data, words_of_drawing
from assistant.importing.formats.interface import Context, Format
from assistant.importing.formats.plain import text_of

LONGEST_HEADING = 200
_CODE_OR_LINK = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|!?\[\[(?! )(?P<target>[^\[\]|\n]{1,300}?)(?:\\?\|(?P<alias>[^\[\]\n]{1,300}))?\]\]",
    re.DOTALL,
)


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    whole, remarks = text_of(file)
    properties, body = front_matter.split_off(whole)
    if is_drawing := properties.is_drawing or file.name.lower().endswith(".excalidraw.md"):
        body = words_of_drawing(body)
    (others, in_head), (body, in_body) = (without_comments(without_data(part)) for part in (properties.others, body))
    sections = _sections([(["Properties"], others), *_under_headings(body)], properties.names)
    left_out = {"hidden comments": in_head + in_body, "drawings (all but the words)": int(is_drawing)}
    at = properties.at or day_of_name(file.name)
    yield Document(sections, at, properties.own, properties.private, (*remarks, *properties.remarks), left_out)


def sections_in(body: str) -> list[Section]:
    """For the formats that are turned into Markdown."""
    return _sections(_under_headings(body), ())


def _sections(parts: Iterable[tuple[list[str], str]], names: Sequence[str]) -> list[Section]:
    sections = []
    for headings, text in parts:
        heading = _plain(" › ".join(filter(None, headings)))[0] or None
        at = next(filter(None, map(day_of_heading, reversed(headings))), None)
        for piece in pieces(text):
            plain, links = _plain(piece)
            sections.append(Section(plain, heading, links=tuple(dict.fromkeys([*links, *names])), at=at))
    return [section for section in sections if section.text.strip()]


def _under_headings(body: str) -> Iterator[tuple[list[str], str]]:
    """Yields each stretch of text with the headings above it.

    A heading with nothing under it becomes its own text, so that no words are lost.
    """
    lines, tokens = body.split("\n"), BLOCKS.parse(body)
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


FORMAT = Format(read, (".md", ".markdown"))
