"""Expands the templates in `examples/acts/` into labelled rows. The README there gives the notation."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple

from assistant.language.example_files import toml_files

_SIGN = re.compile(r"(\\.|\{\w+\}|\[\w+:|[\](|)])")
SLIP_CHANCE, SLIP_LETTERS = 0.03, 4


class Piece(NamedTuple):
    text: str
    role: str | None = None


class Row(NamedTuple):
    act: str
    pieces: Sequence[Piece]
    language: str

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


@dataclass(frozen=True)
class Templates:
    """The templates of one language."""

    language: str
    acts: Mapping[str, Sequence[str]]
    pools: Mapping[str, Sequence[str]]

    def rows(self, each: int) -> Iterator[Row]:
        """Yields up to `each` different rows for each template, and the same rows every time."""
        for act, templates in self.acts.items():
            for template in templates:
                chance = Random(template)
                drawn = dict.fromkeys(tuple(self.expand(template, chance)) for _ in range(each))
                yield from (Row(act, _as_typed(pieces, chance), self.language) for pieces in drawn)

    def expand(self, template: str, chance: Random, role: str | None = None) -> list[Piece]:
        return self._until_closed(iter(_SIGN.split(template)), chance, role)

    def _until_closed(self, signs: Iterator[str], chance: Random, role: str | None) -> list[Piece]:
        options: list[list[Piece]] = [[]]
        for sign in filter(None, signs):
            if sign in ")]":
                break
            if sign == "|":
                options.append([])
            elif sign[0] in "([":
                options[-1] += self._until_closed(signs, chance, sign[1:-1] or role)
            elif sign[0] == "{":
                options[-1] += self.expand(chance.choice(self.pools[sign[1:-1]]), chance, role)
            else:
                options[-1].append(Piece(sign.removeprefix("\\"), role))
        return chance.choice(options)


@cache
def templates_of(language: str) -> Templates:
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    folder = files("assistant.language") / "examples" / "acts" / language
    for file in toml_files(folder):
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items():
            for key, entries in table.items():
                tables[name][key] += entries
    return Templates(language, dict(tables["acts"]), dict(tables["pools"]))


def _as_typed(pieces: Sequence[Piece], chance: Random) -> list[Piece]:
    """Returns the pieces as a hurried person might type them: with a slip here and there, and often no last stop."""
    typed = [
        piece._replace(text=re.sub(r"(?<![‹\w])[^\W\d]+", lambda word: _slipped(word[0], chance), piece.text))
        for piece in pieces
    ]
    if typed and chance.random() < 0.5:
        typed[-1] = typed[-1]._replace(text=typed[-1].text.rstrip(".?!"))
    return typed


def _slipped(word: str, chance: Random) -> str:
    if len(word) < SLIP_LETTERS or chance.random() >= SLIP_CHANCE:
        return word
    at = chance.randrange(1, len(word) - 1)
    start, letter, rest = word[:at], word[at], word[at + 1 :]
    return chance.choice([start + rest, start + rest[0] + letter + rest[1:], start + letter * 2 + rest, word[:-1]])
