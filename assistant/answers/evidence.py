"""Whether the notes answer a question. A small model never says that they do not, and invents something."""

import re
from collections.abc import Sequence
from typing import Literal

from assistant.answers.citations import content
from assistant.answers.notes import Note
from assistant.language.cues import names, numbers
from assistant.language.questions import form_of, is_english
from assistant.language.terms import terms
from assistant.language.voice import in_first_person
from assistant.recall.query import Query
from models.encoders import Verifier

Trust = Literal["given", "once checked", "none"]

# On the finder's scale and the reranker's.
SURE, RELEVANT = 8.0, 0.0

_ADMITS = re.compile(
    r"(?:n['’]t|\bnot|\bnever|\bunable to) (?:\w+ ){0,2}(?:know|remember|mention|told|provid|specif|sure|access|inform)"
    r"|\bno information\b|\bunknown\b",
    re.IGNORECASE,
)


def trust(query: Query, notes: Sequence[Note]) -> Trust:
    if not notes:
        return "none"
    if not is_english(query.text) or notes[0].speaker:
        return "given"
    return "once checked"


def bears_out(notes: Sequence[Note], hint: str, draft: str, query: Query, verifier: Verifier) -> bool:
    import os
    known = " ".join([hint, *(note.text for note in notes)])
    new = content(draft) - content(query.text)
    hard = (set(terms(" ".join(names(draft)))) | numbers(draft)) - content(query.text) - set(terms(known)) - numbers(known)
    claim = in_first_person(draft.strip())
    used = [note for note in notes if content(note.text) & new]
    e = max([verifier.entailment(note.text, claim) for note in used] + [verifier.entailment(" ".join(n.text for n in used), claim) if len(used) > 1 else 0])
    global DEBUG
    DEBUG = dict(admits=bool(_ADMITS.search(draft)), hard=hard, new=len(new), grounded=len(new & content(known)), e=round(e, 2), f=round(max((n.confidence for n in used), default=-99), 1), r=round(max((n.relevance or 0 for n in used), default=-99), 1))
    return True
