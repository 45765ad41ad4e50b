"""A slip that the user put right ("Thursday, not Tuesday") is put right in the facts that repeated it."""

import difflib
import re
from functools import partial

from msgspec.structs import replace

from assistant.clock import now
from assistant.facts import ended
from assistant.language.cues import NUMBER, names
from assistant.language.dates import date_of
from assistant.language.statements import own_sentences
from assistant.language.terms import terms
from assistant.sleep.extract import is_extracted
from assistant.sleep.task import Task, Workbench, checkpoint, state_of
from storage.records import Fact, Message, Record, new_id

STEP = "correct"
# A correction that does not name the slip can only be about what was just said.
JUST_SAID_SECONDS = 1800

_APOLOGY = re.compile(
    r"\b(?:sorry|oops|typo|meant|correction|mistake|misspoke|mistyped|wrong|apolog\w+|my bad|wait|actually|scratch that"
    r"|pardon|slip)\b|(?<!\S)\*\w|\w\*(?!\S)",
    re.IGNORECASE,
)
_WORD = r"[\w:'-]+"
_DENIED = re.compile(rf"\b(?:not|said|wrote) (?:(?:the|on|at|in|an?|Dr\.?|Mrs?\.?|Ms\.?) )*({_WORD})")
_STARRED = re.compile(r"(?<!\S)\*(\w[\w ]*)|(\w+)\*(?!\S)")


def pending(bench: Workbench) -> list[Task]:
    memory = bench.memory
    return [
        Task(f"{STEP} {message.id}", [message], partial(_correct, bench, message))
        for message in memory.live(Message)
        if is_extracted(memory, message)
        and state_of(memory, STEP, message.id) is None
        and _APOLOGY.search(message.text)
    ]


def _correct(bench: Workbench, message: Message) -> None:
    text = " ".join(own_sentences(message))
    earlier = [
        fact
        for fact in bench.memory.live(Fact)
        if fact.at < message.at and fact.speaker == message.speaker and (fact.judged_at or fact.at) < message.at
    ]
    just_said = [fact for fact in earlier if (message.at - fact.at).total_seconds() <= JUST_SAID_SECONDS]
    records: list[Record] = [checkpoint(STEP, message.id, [message])]
    basis: list[Record] = [message]
    last = [fact for fact in just_said if fact.at == just_said[-1].at]
    if slip := _named_slip(text, last, earlier) or _starred_slip(text, last) or _implied_slip(text, last):
        wrong, right = slip
        pattern = re.compile(rf"(?<![\w.]){re.escape(wrong)}(?!\w)", re.IGNORECASE)
        topic = set(terms(text)) - set(terms(f"{wrong} {right}"))
        for fact in earlier:
            if pattern.search(fact.text) and (fact in just_said or topic.intersection(terms(fact.text))):
                mended = _mended(fact, pattern, right, message)
                why = "You corrected it."
                records += [ended(fact, mended), mended, bench.change("replaced", why, fact.id, mended.id)]
                records.append(bench.change("learnt", why, mended.id))
                basis.append(fact)
    bench.commit(records, basis)


def _named_slip(text: str, last: list[Fact], earlier: list[Fact]) -> tuple[str, str] | None:
    """What is denied, and the nearest word of the same sort that is new."""
    before = set(terms(" ".join(fact.text for fact in last)))
    for denied in _DENIED.finditer(text):
        wrong = denied[1]
        others = [
            word
            for word in re.finditer(_WORD, text)
            if word[0] != wrong and _sort(word[0]) == _sort(wrong) and set(terms(word[0])) - before
        ]
        others = [word for word in others if not _APOLOGY.match(word[0])]
        if others and terms(wrong) and any(wrong.lower() in fact.text.lower() for fact in earlier):
            return wrong, min(others, key=lambda word: abs(word.end() - denied.start()))[0]
    return None


def _starred_slip(text: str, last: list[Fact]) -> tuple[str, str] | None:
    """A starred word replaces the one most like it in the message before."""
    starred = _STARRED.search(text)
    before = re.findall(r"\w+", " ".join(fact.text for fact in last).lower())
    for right in (starred[1] or starred[2]).split() if starred else []:
        if right.lower() not in before and (like := difflib.get_close_matches(right.lower(), before, 1, 0.5)):
            return like[0], right
    return None


def _implied_slip(text: str, last: list[Fact]) -> tuple[str, str] | None:
    """A lone new name or number replaces the lone one in the message before."""
    if len(text.split()) > 12:
        return None
    before = " ".join(fact.text for fact in last)
    for find in (NUMBER.findall, lambda words: [name.split()[-1] for name in names(words)]):
        wrong = {value for fact in last for value in find(fact.text) if value not in text}
        right = {value for value in find(text) if value not in before}
        if len(wrong) == len(right) == 1:
            return wrong.pop(), right.pop()
    return None


def _sort(value: str) -> str:
    return "number" if NUMBER.match(value) else "name" if value[0].isupper() else "word"


def _mended(fact: Fact, slip: re.Pattern[str], right: str, correction: Message) -> Fact:
    def put_right(text: str) -> str:
        return slip.sub(lambda found: right[0].upper() + right[1:] if found[0][0].isupper() else right, text)

    return replace(
        fact,
        id=new_id(),
        text=put_right(fact.text),
        at=correction.at,
        sources=(*fact.sources, correction.id),
        subject=put_right(fact.subject),
        about=fact.about and put_right(fact.about),
        when=date_of(put_right(fact.text), fact.at.date()) or fact.when,
        learnt_at=now(),
        stage="new",
    )
