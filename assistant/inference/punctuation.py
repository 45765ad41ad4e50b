"""Has the model punctuate hurried typing. A grammar holds it to the user's words, so it can add or lose none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from threading import Event

from assistant.inference.prompt import Prompt
from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH
from models.chat_model import ChatModel
from models.grammar import literal, one_of
from models.lanes import Priority
from models.profile import ModelProfile

# A shorter sentence is seldom two run together, and a longer one was not typed in a hurry.
RUN_ON_WORDS = range(8, 45)
WORDS_IN_A_ROW = range(3, 25)
_ONLY_WORDS = re.compile(r"[a-z\d&' ]{1,200}")  # a capital marks a title, or someone who would type commas
_ENDINGS = ("s", "m", "ve", "re", "t", "ll", "d")

SENTENCES = Prompt(
    "punctuate",
    "Add the missing capital letters, apostrophes, commas and full stops. Keep every word.",
    [
        (
            "tobiah here 52 we rent in cork w our lad luc hes diabetic",
            "Tobiah here, 52. We rent in Cork w our lad Luc. He's diabetic.",
        ),
        (
            "dads party is 9 may were doing it at odiles its 12 a head tho",
            "Dad's party is 9 May. We're doing it at Odile's. It's 12 a head tho.",
        ),
    ],
)
ITEMS = Prompt(
    "items",
    "Put a comma between the different things on this list. Keep every word.",
    [
        ("oats string tin foil leeks", "oats, string, tin foil, leeks"),
        ("smoked sea salt", "smoked sea salt"),
        ("cling film light bulbs", "cling film, light bulbs"),
        ("birthday card for una", "birthday card for una"),
        ("2 limes dish soap a mop", "2 limes, dish soap, a mop"),
    ],
    priority=Priority.CHAT,
)


def can_punctuate(profile: ModelProfile) -> bool:
    return profile.punctuates and profile.structured_output == "grammar"


def may_lack_commas(items: str) -> bool:
    """Whether several things may stand in a row with only spaces between them."""
    runs = [run.split() for run in re.split(r" (?:and|n|&) ", items)]
    return bool(_ONLY_WORDS.fullmatch(items)) and max(map(len, runs)) in WORDS_IN_A_ROW


def with_commas(items: str, model: ChatModel, stop: Event) -> str:
    in_turn = " gap ".join(map(literal, items.split()))
    grammar = f'root ::= {in_turn}\ngap ::= ","? " "'
    written = _rewritten(items, replace(ITEMS, grammar=grammar), model, stop)
    return re.sub(r" (and|n|&),", r" \1", written)  # a joining word is no item


def punctuated(sentence: str, model: ChatModel, stop: Event) -> str:
    """Returns a run-on sentence as the sentences that it holds. Any other comes back as it is."""
    words = [word.rstrip(",.") or word for word in sentence.split()]
    if not (sentence[0].islower() and len(words) in RUN_ON_WORDS and locale_of(sentence) == ENGLISH):
        return sentence
    in_turn = " gap ".join(one_of(dict.fromkeys(_spellings(word))) for word in words)
    grammar = f'root ::= {in_turn} [.?]?\ngap ::= [.,:]? " "'
    return _rewritten(sentence, replace(SENTENCES, grammar=grammar), model, stop)


def _spellings(word: str) -> Iterator[str]:
    for cased in (word, word[0].upper() + word[1:]):
        yield cased
        yield from (f"{cased.removesuffix(end)}'{end}" for end in _ENDINGS if word.isalpha() and word[1:].endswith(end))


def _rewritten(typed: str, prompt: Prompt, model: ChatModel, stop: Event) -> str:
    if not can_punctuate(model.profile):
        return typed
    written = " ".join(prompt.complete(model, typed, 3 * model.count(typed), stop))
    return written if _letters(written) == _letters(typed) else typed


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
