"""What the model is shown beside a passage, so that "she", "the db" or "yes, in Leeds" can be understood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assistant.base.text import one_line
from assistant.language.cues import key_terms
from assistant.language.numbers import numbers
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.statements import own_sentences, sort_out
from assistant.language.terms import terms
from assistant.language.voice import in_first_person
from assistant.memory.facts import claim_of
from assistant.sleep.claims import Claim, Exchange
from assistant.sleep.tidying import tidied
from assistant.sleep.verify import novelty_against
from storage.records import ME, Fact, Message, Record

# A longer passage explains itself, and each line of background takes a second or two to read.
LONGEST_IN_NEED, LONGEST_ANSWER = 160, 80
LINE_CHARACTERS, SENTENCES_LOOKED_AT, MOST_PEOPLE, MOST_CLAIMS = 200, 4, 3, 2
KNOWN = "Known"


class Line(NamedTuple):
    label: str | None  # None for the message before, which is shown as a turn
    words: str
    record: Record
    source: str  # the id of the message that the words go back to


@dataclass(frozen=True)
class Background:
    lines: Sequence[Line] = ()
    earlier: Exchange | None = None

    @property
    def notes(self) -> list[str]:
        return [f"{line.label}: {line.words}" for line in self.lines if line.label]

    def premises_for(self, claim: str, passage: str) -> Iterator[str]:
        """Yields the passage after the lines that the claim draws on, if it draws on any."""
        if used := self._drawn_on(claim, passage):
            words = (in_first_person(line.words) if _is_a_reply(line) else line.words for line in used)
            yield " ".join([*(each + "." * each[-1].isalnum() for each in words), passage])

    def sources_of(self, claim: str, passage: str) -> list[str]:
        """Returns the ids of the other messages that gave words to a claim, so that forgetting them reaches it."""
        return [line.source for line in self._drawn_on(claim, passage)]

    def _drawn_on(self, claim: str, passage: str) -> list[Line]:
        missing, used = set(filter(novelty_against(passage), key_terms(claim) | numbers(claim))), list[Line]()
        for line in reversed(self.lines):
            if (left := set(filter(novelty_against(line.words), missing))) != missing:
                missing, used = left, [line, *used]
        return used


def background_of(passage: str, before: Sequence[Message], known: Sequence[Fact], reader: Reader) -> Background:
    """`before` are the turns that lead up to the passage, and `known` the facts that the model may be shown."""
    lines, exchange = list(_people_in(passage, known)), None
    earlier = next((said for said in reversed(before) if said.role == "user"), None)
    if earlier and len(passage) <= LONGEST_IN_NEED:
        told = sort_out(own_sentences(earlier)[-SENTENCES_LOOKED_AT:], reader, earlier.acts).statements
        if words := "\n".join(told[-2:])[-LINE_CHARACTERS:]:
            learnt = [_claim_for(fact) for fact in known if fact.sources == (earlier.id,)][-MOST_CLAIMS:]
            exchange = Exchange(words, learnt or [Claim(tidied(told[-1], words), "news")])
            in_view = " ".join([words + "." * words[-1].isalnum(), *(claim.text for claim in learnt)])
            lines.append(Line(None, one_line(in_view), earlier, earlier.id))
    if before and (question := question_answered_by(passage, before[-1])):
        lines.append(Line("You asked", question, before[-1], before[-1].id))
    return Background(lines, exchange)


def _claim_for(fact: Fact) -> Claim:
    return Claim(
        claim_of(fact),
        fact.slot,
        fact.about if fact.about and fact.about in claim_of(fact) and fact.about != ME else None,
    )


def question_answered_by(words: str, reply: Message) -> str | None:
    """Returns the question with which a reply of the assistant's ends, if `words` are short enough to answer it."""
    last = sentences(reply.text)[-1] if reply.role == "assistant" and not reply.calls and reply.text.strip() else ""
    return one_line(last, LINE_CHARACTERS) if last.endswith("?") and len(words) <= LONGEST_ANSWER else None


def _people_in(passage: str, known: Sequence[Fact]) -> Iterator[Line]:
    said = set(terms(passage))
    introducing = {
        fact.about: fact
        for fact in known
        if fact.relation and fact.about and fact.about[0].isupper() and said.issuperset(terms(fact.about) or [""])
    }
    for name, fact in list(introducing.items())[:MOST_PEOPLE]:
        if said.isdisjoint(terms(str(fact.relation))):
            yield Line(KNOWN, f"{name} is my {fact.relation}", fact, fact.sources[0])


def _is_a_reply(line: Line) -> bool:
    return isinstance(line.record, Message) and line.record.role == "assistant"
