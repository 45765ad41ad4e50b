"""Hides what is pasted, quoted or code from the reader, so that it can never be taken for a request."""

import re

from assistant.language.statements import material_in
from storage.records import Message


def with_marks(message: Message) -> tuple[str, dict[str, str]]:
    """Returns the message with a mark in place of each piece of material, and each piece by its mark."""
    text, material = message.text, {}
    for number, piece in enumerate(sorted(material_in(message), key=len, reverse=True), 1):
        if piece.strip():
            text = text.replace(piece, mark := f"‹text{number}›")
            material[mark] = piece.strip() if piece in message.pastes else piece.strip().strip("\"'“”‘’«»„")
    return re.sub(r":\s*\n\s*(?=‹text)", ": ", text), material
