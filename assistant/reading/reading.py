"""What a message wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from assistant.language.locale import ENGLISH, Locale
from assistant.tools.calls import Call, PlannedCall, ToolContext
from assistant.tools.registry import TOOLS
from storage.records import Experience


@dataclass(frozen=True)
class ToolRequest:
    text: str  # the user's own words, with a mark in place of each piece of material
    steps: Sequence[PlannedCall]
    context: ToolContext
    follows_up: bool = False

    @property
    def environment(self) -> str:
        return TOOLS[self.steps[-1].tool].environment


class Wish(NamedTuple):
    """A wish that something be forgotten."""

    scope: Literal["last message", "conversation", "subject"]
    subject: str = ""
    is_explicit: bool = True  # unlike "forget the milk", which may be about a shopping list
    goes_on: bool = False  # as in "Forget what I said, and plan for six", which is a turn in a conversation


@dataclass(frozen=True)
class Reading:
    locale: Locale = ENGLISH
    request: ToolRequest | None = None
    question: str = ""  # what is asked beside the request, for the model to answer
    wish: Wish | None = None
    reply: str | None = None  # Dormouse's own, where no tool and no model is needed
    offer: Call | None = None  # a reminder of an appointment that the message mentions
    learnt: Experience | None = None  # if the message says that the one before it was misread
    acts: tuple[str, ...] = ()  # of its clauses, which are stored with the message for sleep
    # How a reply of the model's is watched for claims. One that speaks for someone else, such as a letter, is not.
    # After news, which asks for nothing, a claim needs no more than an "all right" in its place.
    claims: Literal["ignored", "denials", "all", "after news"] = "ignored"
    holds_back: bool = False  # whether each sentence is shown only once it has been judged

    @property
    def needs_the_model(self) -> bool:
        """Whether the model will be asked to reply to the message as it stands."""
        return not (self.request or self.reply or self.wish)
