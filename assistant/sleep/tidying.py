"""Tidies the sentences that the model writes in sleep."""

import re

from assistant.language.cues import CAPITAL, names
from assistant.language.folding import folded
from assistant.language.spelling import with_names_as_in, without_a_guessed_currency
from assistant.language.voice import turned_back

_BULLET = re.compile(r"^[-*•] +")
_ADDRESS = re.compile(r"\byour?\b", re.IGNORECASE)
_WORD = re.compile(r"\w+")
# A greeting, or a label such as "Big news:".
_LEAD_IN = re.compile(r"^(?:\w+(?: [a-z]+)?:|(?i:(?:hi|hello|hey)(?: there| dormouse)?),?) (?=(?:I|[Ww]e|[Mm]y)\b)")
_REGION = re.compile(rf"(?P<place>\bin {CAPITAL}\w+), (?P<region>{CAPITAL}\w+)(?=\.?$)")  # "in Bath, England"


def tidied(line: str, source: str) -> str:
    """Undoes the model's habits: "you" for the writer, bullets, a guess at a currency or a region, a respelt name."""
    line = _LEAD_IN.sub("", _BULLET.sub("", line))
    line = line if _ADDRESS.search(source) and not _ADDRESS.match(line) else turned_back(line)
    line = _REGION.sub(lambda found: found[0] if _is_told(found["region"], source) else found["place"], line)
    line = without_a_guessed_currency(line, source)
    spellings = {folded(word): word for name in names(source) for word in _WORD.findall(name)}
    line = _WORD.sub(lambda found: _respelt(found[0], spellings.get(folded(found[0]))), line)
    return with_names_as_in(source, line[:1].upper() + line[1:] + "." * line[-1:].isalnum())


def _is_told(word: str, source: str) -> bool:
    """Its start will do, as "thurs" does for "Thursday"."""
    return any(each.startswith(folded(word)[:3]) for each in _WORD.findall(folded(source)))


def _respelt(word: str, name: str | None) -> str:
    """A common word may stand in a title too, so only a word that has the name's capital is put right."""
    return name if name and word[0].isupper() and not name.isupper() else word
