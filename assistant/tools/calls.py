"""A call of a tool, the context in which the tool runs, and its outcome."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from assistant.base.zones import Zone
from assistant.language.clause import Clause
from assistant.language.locale import ENGLISH, Locale
from assistant.language.parser import Parser
from assistant.language.times.moments import Moment, moment_of
from assistant.language.voice import is_pronoun
from assistant.memory.readable import Readable
from assistant.recall.search import Search
from storage.records import Message, Record

YES = "yes"
_CALL = re.compile(r"(\w+)\((.*)\)")


class Call(NamedTuple):
    tool: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.tool}({json.dumps(self.arguments, ensure_ascii=False)[1:-1]})"

    @classmethod
    def parse(cls, line: str) -> "Call | None":
        """Reads a line such as `add("milk", "shopping")`. Returns None if the line is not a call."""
        try:
            found = _CALL.fullmatch(line.strip())
            return cls(found[1], tuple(map(str, json.loads(f"[{found[2]}]")))) if found else None
        except (ValueError, RecursionError):
            return None


@dataclass(frozen=True)
class PlannedCall:
    """One step of a tool request."""

    tool: str
    call: Call | None  # None if the model has to work out the arguments
    words: str = ""  # what the model may take its arguments from


class Refusal(Exception):
    """Raised by a tool that did nothing. The message tells the user why, and may name the records in `options`.

    If the message is a question, `awaits` is the argument that the answer will fill, or `YES`.
    """

    def __init__(self, message: str, options: Sequence[Record] = (), awaits: str | None = None) -> None:
        super().__init__(message)
        self.options = options
        self.awaits = awaits


@dataclass(frozen=True)
class Outcome:
    """A tool's report to the user, with the records that the tool read and those that it wants saved."""

    report: str
    value: str | None = None  # what "it" means in the next step
    read: Sequence[Record] = ()
    changed: Sequence[Record] = ()


@dataclass
class ToolContext:
    """What a tool works with. Tools return their changes in an `Outcome`, and only add to `quoted` here."""

    memory: Readable
    search: Search | None
    message: Message
    zone: Zone  # the user's
    parser: Parser
    locale: Locale = ENGLISH
    chosen: Sequence[Record] = ()  # what the user has picked or agreed to, when a tool asked
    asks_first: bool = False  # whether the reader doubts that a change to a reminder was meant
    basis: tuple[str, ...] = ()  # the earlier messages whose words a call uses
    material: Mapping[str, str] = field(default_factory=dict)  # each piece, by the mark that stands for it
    last: Outcome = Outcome("")
    quoted: list[Record] = field(default_factory=list)  # what a report names, besides what its outcome lists

    def say(self, english: str, *values: object) -> str:
        return self.locale.say(english, *values)

    def read_as(self, text: str, act: str) -> Clause:
        return self.parser.read_as(text, act, self.locale)

    def moment(self, words: str, current: datetime | None = None) -> Moment | None:
        """Reads `words` as a time. What they leave unsaid is kept from `current`."""
        return moment_of(words, self.message.at, current, self.zone, self.locale)

    def refusal(self, english: str, *values: object) -> Refusal:
        """Returns a refusal that gives a reason, and says that nothing was changed."""
        return Refusal(f"{self.say(english, *values)} {self.say('Nothing was changed.')}")

    def spelt_out(self, argument: str) -> tuple[str, tuple[str, ...]]:
        """Returns `argument` with a pronoun or marks replaced by their text, and the ids of that text's sources."""
        sources = (self.message.id, *self.basis)
        if is_pronoun(argument):
            if not self.last.value:
                raise self.refusal("I don't know what “{}” is.", argument)
            return self.last.value, tuple(dict.fromkeys([*sources, *(record.id for record in self.last.read)]))
        marks = "|".join(map(re.escape, self.material))
        return (re.sub(marks, lambda mark: self.material[mark[0]], argument) if marks else argument), sources
