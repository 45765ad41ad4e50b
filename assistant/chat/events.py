"""What front ends send to the assistant and get back. Every value can be written as JSON."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.base.zones import local_zone_name
from assistant.forgetting.request import ForgetRequest
from models.progress import Progress
from storage.records import Message, Record, Reminder, Span, Time


class Question(Struct, frozen=True):
    """A message from the user, with the options for its turn."""

    text: str
    conversation: str | None = None  # None starts a conversation that is not continued
    at: Time | None = None
    pasted: tuple[Span, ...] = ()
    short_pastes: tuple[Span, ...] = ()  # these count as typed, unless they could set off a tool
    redo: Literal["edit", "retry"] | None = None  # of the conversation's last message; a retry ignores `text`
    redone: str | None = None  # the id of an earlier message to redo instead. The turns after that one are left behind
    save: bool = True  # False in a private conversation, where nothing is stored
    use_memory: bool = True
    brief: bool = False
    greedy: bool = False
    think: bool = False  # whether the model is asked to reason before it replies
    environment: str | None = None  # the kind of task, which is otherwise inferred
    private: bool = False  # marks the message private: neither it nor its reply is given to others
    zone: str = field(default_factory=local_zone_name)  # the front end's, which the holder's may not be
    can_consent: bool = False  # whether the front end will put a `ConsentAsked` to the user
    final_words: bool = False  # whether `Words` must wait for the check, since the front end cannot take them back
    reads_only: bool = False  # whether servers' tools are limited to those that change nothing
    client: str | None = None  # the program that asks, which is given nothing private
    instructions: str = ""  # a client's system prompt, which is shown to the model and never stored
    temperature: float | None = None  # None leaves it to the model's profile

    def with_material(self, material: str, private: bool = False) -> "Question":
        """Returns the question with `material` appended, and marked as pasted."""
        text = f"{self.text}\n\n{material}"
        pasted = (*self.pasted, (len(text) - len(material), len(text)))
        return replace(self, text=text, pasted=pasted, private=self.private or private)


class Recollection(Struct, frozen=True):
    """A memory as the model was shown it, the messages on which it rests, and what each signal added to its score."""

    record: Record
    excerpt: str
    evidence: tuple[Record, ...] = ()
    why: dict[str, float] = {}
    said: str | None = None  # the record's own words, if `excerpt` rewords them

    @property
    def quote(self) -> str:
        return self.said or self.excerpt


class Asked(Struct, frozen=True, tag="asked"):
    """The message is accepted and, except in a private conversation, safely stored."""

    message: Message


class Recalled(Struct, frozen=True, tag="recalled"):
    memories: tuple[Recollection, ...]


class Notice(Struct, frozen=True, tag="notice"):
    """Something that the user should know, such as what did not fit in the prompt."""

    text: str


class Called(Struct, frozen=True, tag="called"):
    """A tool is about to run. The `Words` that follow are the tool's own report."""

    call: str


class ConsentAsked(Struct, frozen=True, tag="consent asked"):
    """The turn waits until `chat.consent` is given this id, and the user's answer."""

    id: str
    call: str
    warning: str = ""  # why the user is asked, though they had allowed the tool


Consent = Literal["once", "always", "no"]


class Offered(Struct, frozen=True, tag="offered"):
    """A reminder that the user can have by answering yes."""

    text: str


class Reasoning(Struct, frozen=True, tag="reasoning"):
    """A piece of what the model thinks before it replies. It is only shown, and never stored or learnt from."""

    text: str


class Words(Struct, frozen=True, tag="words"):
    text: str


class Answered(Struct, frozen=True, tag="answered"):
    reply: Message
    stopped: bool
    cited: tuple[Recollection, ...] = ()  # the reply's sources, which may be lines of the profile too
    is_cut_off: bool = False  # at the limit of its length


class ForgetWished(Struct, frozen=True, tag="forget wished"):
    """The message asks to forget something. It is neither stored nor answered, and nothing has been erased."""

    request: ForgetRequest


ChatEvent = (
    Asked | Progress | Recalled | Notice | Called | ConsentAsked | Offered | Reasoning | Words | Answered | ForgetWished
)


class Status(Struct, frozen=True):
    """What the status line shows."""

    model: str
    remote_hosts: tuple[str, ...]  # the other machines to which memories are sent
    loading: str | None
    tokens_per_second: float | None
    memories: int
    sleep: Progress | None  # None while awake
    backlog: int
    backlog_seconds: float
    waiting: str  # why the backlog is not being worked on
    sleep_failure: str | None
    chore: Progress | None  # erasing from the disk, importing or indexing
    backup_failure: str | None
    ringing: tuple[Reminder, ...]  # the reminders that are due and not yet acknowledged
    missing_folders: tuple[str, ...] = ()  # the watched folders that cannot be caught up with
    unread: int = 0  # how many answers to scheduled prompts are waiting
