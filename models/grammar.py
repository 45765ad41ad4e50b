"""Pieces of GBNF, llama.cpp's notation for what a model may write."""

import json
from collections.abc import Iterable, Mapping
from typing import Any


def literal(text: str) -> str:
    """Whatever `text` holds, it cannot end the literal."""
    return '"' + "".join(sign if sign.isascii() and sign.isalnum() else f"\\U{ord(sign):08x}" for sign in text) + '"'


def one_of(texts: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, texts))})"


def grammar_of_schema(schema: Mapping[str, Any]) -> str:
    from llama_cpp.llama_grammar import json_schema_to_gbnf

    grammar: str = json_schema_to_gbnf(json.dumps(schema), list(schema.get("properties", ())))
    return grammar
