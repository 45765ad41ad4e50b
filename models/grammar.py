"""Pieces of GBNF, llama.cpp's notation for what a model may write."""

from collections.abc import Iterable


def literal(text: str) -> str:
    """Whatever `text` holds, it cannot end the literal."""
    return '"' + "".join(sign if sign.isascii() and sign.isalnum() else f"\\U{ord(sign):08x}" for sign in text) + '"'


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"
