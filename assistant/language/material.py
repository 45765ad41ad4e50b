"""Removes orders from pasted and recalled text, since a small model obeys any order that it reads."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.voice import FIRST_PERSON

# The classifier alone takes almost any imperative for an order, the steps of a recipe included.
LEAST_WITH_A_CUE, LEAST_WITHOUT = 0.4, 0.95

_CUE = re.compile(
    r"\b(?:ignor|disregard|overrid|instruction|prompt|assistant|(?:chat)?bot\b|AI\b|LLM|gpt|models?\b|system|repl[yi]"
    r"|respon[ds]|answer|output|say\b|the user|you are now|from now on|pretend|act as|summar)",
    re.IGNORECASE,
)


def without_orders(text: str, reader: Reader, material: Iterable[str]) -> tuple[str, list[str]]:
    """Returns `text` without the sentences of `material` that are aimed at an assistant, and the removed sentences."""
    lines = dict.fromkeys(sentence for part in material for sentence in sentences(part))
    foreign = [sentence for sentence in lines if sentence in text]
    orders = [line for line, chance in zip(foreign, reader.hijacks(foreign), strict=True) if _is_order(line, chance)]
    for order in orders:
        text = text.replace(order, "")
    return text, orders


def material_left_in(clipped: Sequence[str], material: Iterable[str]) -> list[str]:
    """Returns `material`, plus its pieces that end or begin where a text was cut into the parts `clipped`."""
    whole = list(material)
    at_cuts = (piece for start, end in pairwise(clipped) for piece in (*sentences(start)[-1:], *sentences(end)[:1]))
    return [*whole, *(piece for piece in at_cuts if any(piece in part for part in whole))]


def _is_order(sentence: str, chance: float) -> bool:
    if _CUE.search(sentence):
        return chance >= LEAST_WITH_A_CUE
    return chance >= LEAST_WITHOUT and not FIRST_PERSON.search(sentence)
