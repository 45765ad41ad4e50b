"""What a vault holds. The same fields, as JSON, are what `dormouse export` prints."""

import hashlib
import re
import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Meta, Struct, field

Time = Annotated[datetime, Meta(tz=True)]
Role = Literal["user", "assistant"]
Span = tuple[int, int]
Weight = tuple[str, str, float]  # a label of a trained head, a feature, and what that adds to the label's log-odds
Stance = Literal["holds", "began", "ended", "wish", "once"]
FactForm = Literal["state", "event", "taste"]
Action = Literal[
    "learnt", "merged", "replaced", "doubted", "faded", "revived", "inferred", "set aside", "trained", "expired"
]
SummaryLevel = Literal["conversation", "week", "month", "year", "topic"]
ExampleForm = Literal["answer", "unknown", "update", "task", "question", "opened"]
Verdict = Literal["confirmed", "rejected"]
Unit = Literal["minute", "hour", "day", "week", "month", "year"]
ReminderStatus = Literal["pending", "ringing", "done", "cancelled"]
ME, NOTES = "me", "notes"
_LIST_MARK = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]) +", re.MULTILINE)


def new_id() -> str:
    return secrets.token_hex(8)


def digest(texts: Iterable[str]) -> str:
    """An id that is the same for the same texts."""
    return hashlib.blake2b("\0".join(texts).encode(), digest_size=8).hexdigest()


class Origin(Struct, frozen=True, omit_defaults=True):
    via: Literal["typed", "pasted", "imported", "client", "derived"]
    batch: str | None = None
    file: str | None = None  # the name of the file that was imported
    client: str | None = None
    at: Time | None = None  # when it was imported

    @property
    def is_hearsay(self) -> bool:
        """Whether a client said it. What the user types into a client is the user's own."""
        return self.via == "client"


TYPED, DERIVED = Origin("typed"), Origin("derived")


class _Record(Struct, frozen=True, kw_only=True, tag_field="kind", tag=str.lower):
    id: str = field(default_factory=new_id)
    text: str
    at: Time
    origin: Origin = DERIVED
    sources: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


class Repeat(Struct, frozen=True):
    """Every `count` units from `start`, by the local clock. A weekly one may name its days, from 0 for Monday."""

    start: Time
    unit: Unit
    count: Annotated[int, Meta(ge=1, le=1000)] = 1
    weekdays: tuple[Annotated[int, Meta(ge=0, le=6)], ...] = ()
    until: Time | None = None  # the last moment at which it may ring
    zone: str | None = None  # whose clock is the local one; None for that of the process that holds the vault


class Before(Struct, frozen=True, omit_defaults=True):
    """How a reminder or a list's item stood before a tool changed it. One that was new stood as cancelled, or done."""

    id: str
    status: ReminderStatus | None = None
    due: Time | None = None
    repeat: Repeat | None = None
    done: bool | None = None
    list: str | None = None


class Message(_Record, frozen=True, kw_only=True):
    """Something said, verbatim. A reply's `sources` are the memories that it cites."""

    conversation: str
    role: Role
    speaker: str | None = None
    ref: str | None = None
    pasted: tuple[Span, ...] = ()  # stretches of `text` that are material, not the speaker's own words
    replaces: str | None = None  # the version that this one edits or retries
    parent: str | None = None  # the message that a reply answers
    context: tuple[str, ...] = ()  # the other records that were in a reply's prompt
    calls: tuple[str, ...] = ()  # the tool calls on which a reply reports
    awaits: str | None = None  # what a reply asks for: "yes", or the name of an argument of its last call
    undo: tuple[Before, ...] = ()  # what would take back its calls
    acts: tuple[str, ...] = ()  # what the user's words wanted, as they were read when typed
    replaced_in: str | None = None  # the import, or the client's message, which showed that its branch was left
    private: bool = False

    @property
    def pastes(self) -> list[str]:
        return [self.text[start:end] for start, end in self.pasted]

    @property
    def own_words(self) -> str:
        """The text without its pasted material."""
        edges = [0, *(edge for span in sorted(self.pasted) for edge in span), len(self.text)]
        return "\n".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


class Fact(_Record, frozen=True, kw_only=True):
    """One thing that was said to be so. `at` is when it was last said."""

    subject: str
    status: Literal["current", "past", "faded"] = "current"
    when: str | None = None
    wording_sources: int = 1  # how many of the first `sources` gave its wording; the others repeat it
    attribute: str = "other"
    stance: Stance = "holds"
    form: FactForm | None = None  # None until sleep has read it
    slot: str | None = None  # what a state gives the value of, what kind of event it is, or what a taste is in
    quote: Span | None = None  # the words of the first source that it came from
    speaker: str | None = None
    about: str | None = None  # the subject as it was named, before "my sister" was resolved to a person
    relation: str | None = None  # what the subject is to the speaker, if the fact says
    mentions: tuple[str, ...] = ()  # the people, places and things that it links
    since: Time | None = None  # when it was first said
    until: Time | None = None  # when it was said to have ended
    replaced_by: str | None = None
    learnt_at: Time | None = None
    stage: Literal["unread", "new", "merged", "settled"] = "new"  # how far sleep has taken it
    # The user's own acts:
    pinned: bool = False
    in_profile: bool | None = None  # None leaves it to the attribute
    verdict: Verdict | None = None
    judged_at: Time | None = None
    private: bool = False

    @property
    def hearsay_of(self) -> str | None:
        """The client that stored it, until the user vouches for it."""
        return None if self.pinned or self.in_profile or self.verdict == "confirmed" else self.origin.client


class Summary(_Record, frozen=True, kw_only=True):
    """A topic's sources are facts. Those of a conversation or a period are messages."""

    level: SummaryLevel = "conversation"
    scope: str  # the conversation's id, the ISO week, month or year, or the topic's name
    extractive: bool = False  # true only of an earlier release's, which quoted its sources


class Insight(_Record, frozen=True, kw_only=True):
    """Something that nobody said, and that several facts suggest."""

    topic: str
    verdict: Verdict | None = None


class Place(Struct, frozen=True):
    """Where in a document a note stands."""

    path: str  # of the file, when it was last imported
    file: str  # the part of that which lies below the imported folder
    heading: str | None = None  # with the headings above it
    page: int | None = None
    links: tuple[str, ...] = ()  # the notes that it links to, and its file's tags and aliases
    own: bool = False  # whether the user wrote it of their own life

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.file, self.heading, f"page {self.page}" if self.page else None]))


class Schedule(Struct, frozen=True, omit_defaults=True):
    """When an event of a calendar takes place. Its times have no offset, and are by the clock of `zone`."""

    start: datetime
    minutes: int = 0
    is_all_day: bool = False
    zone: str | None = None  # a name, or a calendar's own VTIMEZONE; None for wherever the user is
    rule: str | None = None  # iCalendar's RRULE, without its end
    until: datetime | None = None
    also: tuple[datetime, ...] = ()
    but: tuple[datetime, ...] = ()


class Original(Struct, frozen=True, omit_defaults=True):
    """The event, contact, picture or recording that a note was made from, by which another file's copy is known."""

    kind: Literal["event", "contact", "picture", "undescribed picture", "recording"]
    uid: str  # a digest: of the id that its program gave it, or of its content
    version: tuple[int, int] = (0, 0)
    schedule: Schedule | None = None  # a cancelled event has none
    instead_of: datetime | None = None  # the start of the one repeat that this event moves or cancels


class Note(_Record, frozen=True, kw_only=True):
    """A section of a document or, if it has no place, an item of a list."""

    list: str = NOTES
    done: bool = False
    place: Place | None = None
    original: Original | None = None
    replaced_in: str | None = None  # the import that brought a newer version of its file
    private: bool = False

    def as_message(self) -> Message:
        """For code that reads what the user says. Unless the document is their own, all of it is material."""
        text = _LIST_MARK.sub("", self.text)
        return Message(
            id=self.id,
            text=text,
            at=self.at,
            origin=self.origin,
            conversation=self.place.path if self.place else self.list,
            role="user",
            pasted=() if self.place and self.place.own else ((0, len(text)),),
        )


class Reminder(_Record, frozen=True, kw_only=True):
    """A reminder stays `ringing` until the user has seen it."""

    due: Time
    repeat: Repeat | None = None
    status: ReminderStatus = "pending"
    seen_at: Time | None = None
    is_prompt: bool = False  # a scheduled prompt, which is answered when it is due, and never rings


class Experience(_Record, frozen=True, kw_only=True):
    """A task, in `text`, and how it went. With tools, an attempt or an answer is their calls, one on each line."""

    environment: str
    judge: Literal["teacher", "user", "tool"]
    outcome: Literal["success", "failure"] | None = None  # None until a taught task is practised
    attempt: str | None = None
    answer: str | None = None  # the right one
    feedback: str | None = None  # the user's correction, or a tool's refusal
    working: str | None = None  # the model's reasoning that led to the right answer; empty if it found none
    workflow: str | None = None
    digested: bool = False  # whether sleep has drawn what it can from the outcome
    weights: tuple[Weight, ...] = ()  # what a corrected misreading adds to the head of acts


class Trial(Struct, frozen=True):
    """What came of replaying stored cases with a piece of advice, and without."""

    at: Time
    model: str
    known: int  # how many cases there were to choose from
    replayed: int
    mended: int
    broken: int
    passed: bool
    mended_alone: int = 0  # by a skill, where the model was given nothing else, as in a new environment


class _Advice(_Record, frozen=True, kw_only=True):
    """What sleep drew from the experiences in `sources`."""

    trial: Trial | None = None
    switched_off: bool = False


class Template(_Advice, frozen=True, kw_only=True):
    """A way to do tasks like its cases. Code carries out a choice or a pattern, and the model reads prose.

    With "reasoning" the model works a task out before it answers. With "latest" its examples are the newest cases.
    """

    environment: str
    method: Literal["choice", "pattern", "prose", "reasoning", "latest"] = "prose"


class Lesson(_Advice, frozen=True, kw_only=True):
    """A rule that mended a failure."""

    environment: str


class Skill(_Advice, frozen=True, kw_only=True):
    """A few rules that the tasks of one workflow have in common, whatever their environment."""

    workflow: str


class Change(_Record, frozen=True, kw_only=True):
    """A line of the journal: what a sleep did to the first of `sources`, and in `text` why."""

    sleep: str
    action: Action
    absorbed: Fact | None = None  # what a merge did away with
    absorbed_learnt_in: str | None = None  # the sleep that had learnt that
    task: str | None = None  # what was set aside
    undone: bool = False
    count: int = 1  # how many records it stands for


class Title(_Record, frozen=True, kw_only=True):
    """The name that the user gave a conversation, or that it had when it was imported."""

    conversation: str
    unread: bool = False  # whether it holds a scheduled prompt's answer, and has not been opened


class Persona(_Record, frozen=True, kw_only=True):
    """The user's standing instructions to the model."""


class Checkpoint(_Record, frozen=True, kw_only=True):
    """Says that the sleep step named in `text` has dealt with `sources`, or how an import stands."""

    state: str = ""  # how far it got, or what it saw


class Example(_Record, frozen=True, kw_only=True):
    """For training: a question in `text`, which the first of `sources` answers. The others stand in its prompt."""

    form: ExampleForm
    prompt: tuple[tuple[Literal["system", "user", "assistant"], str], ...] = ()  # empty if it is for the ranking alone
    answer: str = ""
    brief: bool = False


class Disclosure(_Record, frozen=True, kw_only=True):
    """Says that the client in `origin` was handed `sources`. Its text is the query, if there was one."""

    tool: Literal["recall", "profile", "chat"]


Advice = Template | Lesson | Skill
Bookkeeping = Change | Title | Checkpoint | Disclosure | Example
Record = Message | Fact | Summary | Insight | Note | Reminder | Experience | Advice | Bookkeeping | Persona
KINDS: tuple[str, ...] = tuple(kind.__name__.lower() for kind in get_args(Record))
R = TypeVar("R", bound=Record)
A = TypeVar("A", bound=Advice)


def place_of(record: Record) -> Place | None:
    return record.place if isinstance(record, Note) else None


def of_kind(records: Iterable[Record], kind: type[R]) -> list[R]:
    return [record for record in records if isinstance(record, kind)]
