"""The model's part in learning facts: it lists what a message tells, as sentences that stand alone."""

import re
from collections.abc import Iterator, Sequence
from threading import Event
from typing import NamedTuple

from assistant.inference.prompt import Prompt
from assistant.language.cues import CAPITAL, HEDGE, clauses, key_terms
from assistant.language.detection import locale_of
from assistant.language.lemmas import in_base_forms
from assistant.language.locale import ENGLISH
from assistant.language.subjects import people_in
from assistant.language.times.dates import is_past
from assistant.language.voice import OTHERS, POINTER
from assistant.sleep.tidying import tidied
from models.chat_model import ChatModel

SLOT_WORDS = 4
_NAME_AND_TRADE = re.compile(r"(?P<i>I'm|I am) (?P<name>[A-Z]\w+(?: [A-Z]\w+)?), (?P<trade>an? .+)")
_BETWEEN_TWO = re.compile(r",? (?:and|but) (?=I(?:'m)? )")
# People drop the "I" from "Swam 20 lengths", and a small model leaves it so.
_BARE_VERB = re.compile(r"(?:Just |Finally )?(\w+) (?!is |was |has |had |and |in |of |to |\w+(?:s|ed) )")
# A first word that is no verb or adverb, as in "Sold the van" and "Luckily it held".
_OPENING = re.compile(rf"({CAPITAL}[^\W\d]+)(?:'s |(?<!ed)(?<!ly)(?<!ing) (?!the |an? |my |to |of |\d))")
_THIRD_PERSON = re.compile(r"(?:He|She) (?P<verb>\w+s) (?P<next>\w+)")

# Every token here is read once in each sleep, which takes a tenth of a second with a 3B model on two cores.
LEARN = Prompt(
    "learn",
    "List each fact that the last message tells of its writer's life, one on each line: a short sentence that makes "
    "sense alone | its topic | whom it is about, unless the writer. Keep names, numbers and words for times. "
    "Add nothing. Leave out questions, requests, apologies and moods.",
    [
        (
            "tobiah here, 52, tutor at eastgate college. we rent in cork, our lad luc is 9 n diabetic",
            "My name is Tobiah. | name\nI am 52 years old. | age\nI am a tutor. | job\n"
            "I work at Eastgate College. | employer\nWe rent in Cork. | home\n"
            "My son Luc is 9. | age | Luc\nLuc is diabetic. | health | Luc",
        ),
        (
            "what a day lol. did 40 lengths at the pool\nsaw vertigo, adored it",
            "I swam 40 lengths at the pool. | swimming\nI adored Vertigo. | films",
        ),
        (
            "write an advert for my uncle fabian, hes selling his boat",
            "My uncle Fabian is selling his boat. | boat | Fabian",
        ),
        (
            "oops he wants 35k not 53. viewing moved to may 9",
            "Fabian wants 35k for his boat. | boat price | Fabian\nThe viewing of the boat is on May 9. | boat viewing",
        ),
        (
            "odile rang, shes like im pregnant!! gave up my allotment last week btw",
            "Odile is pregnant. | health | Odile\nI gave up my allotment last week. | allotment",
        ),
    ],
)
# Shown only for a passage in another language. After it, a small model may answer English in German too.
_ABROAD = (
    "bin jetzt bei voltara, kater mo braucht tabletten\n(Write in German.)",
    "Ich bin jetzt bei Voltara. | job\nMein Kater Mo braucht Tabletten. | health | Mo",
)


class Claim(NamedTuple):
    """A sentence of the model's, not yet verified. A model may leave out the fields after the first."""

    text: str
    slot: str | None = None
    about: str | None = None

    def __str__(self) -> str:
        return " | ".join(filter(None, self if self.slot else self[:1]))


class Exchange(NamedTuple):
    """An earlier message with its claims. Shown as a turn that is done with, it is not listed again."""

    words: str
    claims: Sequence[Claim]


def claims_in(
    passage: str, model: ChatModel, stop: Event, notes: Sequence[str] = (), earlier: Exchange | None = None
) -> list[Claim]:
    """Returns the model's claims about `passage`, or none if it gave no usable answer."""
    locale = locale_of(passage)
    language = [f"(Write in {locale.name}.)"] if locale != ENGLISH else []
    given = "\n".join([*(f"({note})" for note in notes), passage, *language])
    before = [_ABROAD] if language else []
    before += [(earlier.words, "\n".join(map(str, earlier.claims)))] if earlier else []
    lines = LEARN.complete(model, given, 5 * model.count(passage) + 50, stop, before, partly=True)
    source = " ".join([earlier.words if earlier else "", given])
    claims = [part for line in dict.fromkeys(lines) for part in _one_fact_each(_parsed(line, source))]
    if not (notes or OTHERS.search(source) or any(claim.about for claim in (earlier.claims if earlier else ()))):
        claims = list(_with_the_writer_as_i(claims, passage))
    return [claim._replace(about=claim.about or _doer_in(claim.text, model)) for claim in claims if claim.text]


def _one_fact_each(claim: Claim) -> list[Claim]:
    """Parts "I was born in Cork but I live in Bath", of which a move would otherwise outdate both halves."""
    fact, joint, upshot = claim.text.partition(", so I ")
    if joint:  # "She is diabetic, so I should rethink the menu" would be taken for a wish
        return [claim._replace(text=f"{fact}."), Claim(f"I {upshot}")]
    if found := _NAME_AND_TRADE.fullmatch(claim.text):
        return [Claim(f"{found['i']} {found['name']}."), claim._replace(text=f"{found['i']} {found['trade']}")]
    parts = _BETWEEN_TWO.split(claim.text.rstrip("."))
    leans = any(
        POINTER.search(part) or OTHERS.search(part) or HEDGE.search(part) or not key_terms(part) for part in parts
    )
    is_two = len(parts) == 2 and claim.text.startswith(("I ", "I'm ")) and not leans
    return [Claim(f"{part}.") for part in parts] if is_two else [claim]


def _with_the_writer_as_i(claims: Sequence[Claim], passage: str) -> Iterator[Claim]:
    """Until somebody else has come up, a "he" that the model has put before "drive a bus" can only be the writer."""
    is_alone, openings = True, {clause.split()[0].lower() for clause in clauses(passage)}
    for claim in claims:
        found = _THIRD_PERSON.match(claim.text)
        verb = found and {"is": "am", "has": "have"}.get(found["verb"], in_base_forms(found["verb"]))
        if found and is_alone and not claim.about and openings & {verb, found["next"]}:
            yield claim._replace(text=f"I {verb}{claim.text[found.end('verb') :]}")
        else:
            is_alone &= claim.text.startswith(("I ", "I'", "It's ")) and not (claim.about or people_in(claim.text))
            yield claim


def _doer_in(text: str, model: ChatModel) -> str | None:
    """A small model often leaves out whom a claim is about. A word that it has no single token for is seldom a noun."""
    doer = _OPENING.match(text)
    is_rare = doer and model.counts_exactly and model.count(f" {doer[1].lower()}") > 1
    return doer[1] if doer and is_rare and locale_of(text) == ENGLISH and not text.startswith(f"{doer[1]} I ") else None


def _parsed(line: str, source: str) -> Claim:
    text, slot, about, *_ = (*map(str.strip, line.split(" | ")), "", "")
    text = tidied(text, source)
    if (verb := _BARE_VERB.match(text)) and is_past(verb[1]) and not about.startswith(verb[1]):
        text = f"I {text[0].lower()}{text[1:]}"
    return Claim(text, " ".join(slot.lower().split()[:SLOT_WORDS]) or None, about or None)
