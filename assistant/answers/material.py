"""A small model obeys any order that it reads, so orders in pasted and recalled text never reach it."""

from collections.abc import Collection

from assistant.language.reader import Reader
from assistant.language.text import sentences

LEAST_HIJACK = 0.6


def without_orders(text: str, reader: Reader, own: Collection[str] = ()) -> tuple[str, list[str]]:
    """`text` without the sentences that are aimed at an assistant, and those. `own` sentences may give any order."""
    foreign = [sentence for sentence in dict.fromkeys(sentences(text)) if sentence not in own]
    orders = [line for line, chance in zip(foreign, reader.hijacks(foreign), strict=True) if chance >= LEAST_HIJACK]
    for order in orders:
        text = text.replace(order, "")
    return text, orders
