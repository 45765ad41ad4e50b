"""Says in a sentence what a receipt comes to. Its columns of figures mean little to a search, or to a small model."""

import re
from decimal import Decimal

LEAST_PRICES = 2
_PRICED = re.compile(
    r"(?P<what>.*?)\s*(?P<price>(?:[$€£¥] ?)?(?P<figure>\d[\d.,]*[.,]\d\d)(?: ?(?:€|[A-Z]{3}))?)(?: \w)?"
)
# What tills print in Dormouse's languages.
_TOTAL = re.compile(
    r"(?<!sub)(?<!sub[ -])\b(?:total|totale|summe|gesamt\w*|zu zahlen|amount due|to pay)\b", re.IGNORECASE
)


def with_its_total(text: str) -> str:
    """Returns other texts as they are."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    priced = [found for line in lines if len(line) < 100 and (found := _PRICED.fullmatch(line))]
    totals = [each for each in priced if _TOTAL.search(each["what"])]
    if len(priced) < LEAST_PRICES or not totals:
        return text
    total = max(totals, key=lambda each: Decimal(re.sub(r"\D", "", each["figure"])))
    items = [
        each["what"]
        for each in priced[: priced.index(totals[0])]
        if each["what"] and "total" not in each["what"].lower()
    ]
    bought = f", for {items[0]}{' and more' * bool(items[1:])}," if items else ""
    return f"The receipt from {lines[0]}{bought} came to {total['price']}.\n\n{text}"
