"""A slip that the user put right ("Thursday, not Tuesday") is put right in the facts that repeated it."""

import difflib
import re
from functools import partial

from msgspec.structs import replace

from assistant.clock import now
from assistant.facts import ended
from assistant.language.cues import NUMBER, key_terms, names, numbers
from assistant.language.dates import date_of
from assistant.language.statements import own_sentences
from assistant.language.terms import terms
from assistant.sleep.extract import is_extracted
from assistant.sleep.task import Task, Workbench, checkpoint, state_of
from storage.records import Fact, Message, Record, new_id

STEP = "correct"
# A correction that does not name the slip can only be about what was just said.
JUST_SAID_SECONDS = 1800

# A correction is short, and comes first.
READ_CHARACTERS = 400

_APOLOGY = re.compile(
    r"\b(?:sorry|oops|whoops|typo|meant?|correction|mistake|misspoke|mistyped|wrong|apolog\w+|my bad|wait|actually"
    r"|scratch that|make that|pardon|slip)\b",
    re.IGNORECASE,
)
_WORD = r"[\w:'-]+"
_DENIED = re.compile(rf"(?:,(?: and)? not|\bI (?:said|wrote)) (?:(?:the|on|at|in|an?|Dr\.?|Mrs?\.?|Ms\.?) )*({_WORD})")
_STARRED = re.compile(r"(?<!\S)\*(?![^*]*\*)(\w[\w .]{0,30})|(?<![\w*])(\w+)\*(?!\S)")


def pending(bench: Workbench) -> list[Task]:
    memory = bench.memory
    return [
        Task(f"{STEP} {message.id}", [message], partial(_correct, bench, message))
        for message in memory.live(Message)
        if any(cue.search(message.text[:READ_CHARACTERS]) for cue in (_APOLOGY, _DENIED, _STARRED))
        if is_extracted(memory, message) and state_of(memory, STEP, message.id) is None
    ]


def _correct(bench: Workbench, message: Message) -> None:
    text = " ".join(own_sentences(message))[:READ_CHARACTERS]
    earlier = [
        fact
        for fact in bench.memory.live(Fact)
        if fact.speaker == message.speaker and max(fact.at, fact.judged_at or fact.at) < message.at
    ]
    just_said = [fact for fact in earlier if (message.at - fact.at).total_seconds() <= JUST_SAID_SECONDS]
    last = [fact for fact in just_said if fact.at == just_said[-1].at]
    records: list[Record] = [checkpoint(STEP, message.id, [message])]
    basis: list[Record] = [message]
    # Without an apology, "five, not three" may as well be news.
    suspects = earlier if _APOLOGY.search(text) else just_said
    if slip := _named_slip(text, suspects) or _starred_slip(text, last) or _implied_slip(text, last):
        wrong, right = slip
        topic = key_terms(_APOLOGY.sub("", text)) - set(terms(f"{wrong} {right}"))
        for fact in suspects:
            if _spelling(wrong).search(fact.text) and (fact in last or topic.intersection(terms(fact.text))):
                mended = _mended(fact, _spelling(wrong), right, message)
                why = "You corrected it."
                records += [ended(fact, mended), mended, bench.change("replaced", why, fact.id, mended.id)]
                records.append(bench.change("learnt", why, mended.id))
                basis.append(fact)
    bench.commit(records, basis)


def _named_slip(text: str, suspects: list[Fact]) -> tuple[str, str] | None:
    """A denied word that some fact holds, and the word that takes its place."""
    for denied in _DENIED.finditer(text):
        wrong = denied[1]
        holders = " ".join(fact.text for fact in suspects if _spelling(wrong).search(fact.text))
        fresh = [
            word
            for word in re.finditer(_WORD, text)
            if _sort(word[0]) == _sort(wrong) and set(terms(word[0])) - set(terms(holders))
            if not _APOLOGY.match(word[0])
        ]
        if _sort(wrong) == "word":  # any word would do, so only the one that it is set against counts
            fresh = [word for word in fresh if word.end() == denied.start()]
        if holders and fresh and key_terms(wrong) | numbers(wrong):
            return wrong, min(fresh, key=lambda word: abs(word.end() - denied.start()))[0]
    return None


def _starred_slip(text: str, last: list[Fact]) -> tuple[str, str] | None:
    """A starred word replaces the one most like it in the message before."""
    starred = _STARRED.search(text)
    before = re.findall(r"\w+", " ".join(fact.text for fact in last).lower())
    for right in re.findall(r"\w+", starred[1] or starred[2])[:2] if starred else []:
        if right.lower() not in before and (like := difflib.get_close_matches(right.lower(), before, 1, 0.5)):
            return like[0], right
    return None


def _implied_slip(text: str, last: list[Fact]) -> tuple[str, str] | None:
    """After an apology, a name or number with no other news replaces the lone one in the message before."""
    before = " ".join(fact.text for fact in last)
    for find in (NUMBER.findall, lambda words: [name.split()[-1] for name in names(words)]):
        wrong = {value for fact in last for value in find(fact.text) if value not in text}
        right = {value for value in find(text) if value not in before}
        news = key_terms(_APOLOGY.sub("", text)) - set(terms(" ".join([before, *right])))
        if len(wrong) == len(right) == 1 and not news and _APOLOGY.search(text):
            return wrong.pop(), right.pop()
    return None


def _spelling(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){re.escape(word)}(?!\w)", re.IGNORECASE)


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
        sources=(fact.sources[0], correction.id, *fact.sources[1:]),
        wording_sources=fact.wording_sources + 1,
        subject=put_right(fact.subject),
        about=fact.about and put_right(fact.about),
        when=date_of(put_right(fact.text), fact.at.date()) or fact.when,
        learnt_at=now(),
        stage="new",
    )
