"""The rows on which the head of acts and the tagger of roles are fitted."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from random import Random

from assistant.language import features
from assistant.language.clause import CHANGES, NO_ROLE
from assistant.language.example_files import requests
from assistant.language.locale import LANGUAGES, Locale
from assistant.language.templates import Piece, Row, templates_of
from assistant.language.times.words import kinds_of
from models.tagger import Example

# How many rows are drawn from each template.
FOR_THE_HEAD, FOR_THE_TAGGER = 4, 12
# So many requests get a remark before them, which belongs to no role.
WITH_A_REMARK, REMARK_WORDS = 0.08, 7
_FREE_ROLES = ("what", "which", "items", "list", "name", "words")
LEAST_USES, LEAST_SHARE_OUTSIDE, USES_OF_A_SMALL_WORD = 4, 0.15, 150


def act_examples() -> list[tuple[str, str]]:
    written = [(text, name if group == "other" else group) for text, group, name in requests() if group != "material"]
    return list(dict.fromkeys([*written, *((row.text, row.act) for row in _rows(FOR_THE_HEAD))]))


def role_examples(framing: frozenset[str]) -> Iterator[Example]:
    kinds = {language: cache(partial(kinds_of, language=Locale(language))) for language in LANGUAGES}
    for row in _rows(FOR_THE_TAGGER):
        if any(piece.role for piece in row.pieces):
            tokens, roles = _tagged(row)
            yield features.role_features(tokens, row.act, framing, kinds[row.language]), roles


def framing_words() -> bytes:
    """Lists the words that requests use outside their subjects, and the starts of the long and common ones."""
    outside: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for row in (row for language in LANGUAGES for row in templates_of(language).rows(FOR_THE_TAGGER)):
        for token, role in zip(*_tagged(row), strict=True) if any(piece.role for piece in row.pieces) else ():
            (inside if role in _FREE_ROLES else outside)[features.plain(token)] += 1
    words = {word for word, count in outside.items() if count >= max(LEAST_USES, LEAST_SHARE_OUTSIDE * inside[word])}
    words |= {word for word, count in inside.items() if count >= USES_OF_A_SMALL_WORD}
    starts = {
        f"{word[: features.LETTERS]}-" for word in words if len(word) > 5 and outside[word] >= USES_OF_A_SMALL_WORD
    }
    return "\n".join(sorted(words | starts)).encode()


def _tagged(row: Row) -> tuple[list[str], list[str]]:
    tokens = list(features.TOKEN.finditer("".join(piece.text for piece in row.pieces)))
    roles = [piece.role or NO_ROLE for piece in row.pieces for _ in piece.text]
    return [token[0] for token in tokens], [roles[token.start()] for token in tokens]


def _rows(each: int) -> Iterator[Row]:
    chance = Random(0)
    for language in LANGUAGES:
        rows = list(templates_of(language).rows(each))
        remarks = [row.text for row in rows if row.act == "telling" and len(row.text.split()) <= REMARK_WORDS]
        for row in rows:
            if row.act in CHANGES and chance.random() < WITH_A_REMARK:
                remark = Piece(chance.choice(remarks).rstrip(".!?") + chance.choice([", ", " "]))
                row = row._replace(pieces=[remark, *row.pieces])
            yield row
