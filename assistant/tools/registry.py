"""The table of tools. A tool is offered only to a message in which the user's own words open with the tool's cue."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from assistant.tools import calculator, lists, lookup, reminders
from assistant.tools.calls import Outcome

ENVIRONMENT_PREFIX = "tool:"

LIST = r"(?:(?:my|our|the|a) (?:[^\s,:]+ ){0,3}?(?:lists?|notes)|(?:shopping|grocery|to-?do) list)\b"
_REMINDER = r"(?:(?!what |everything |anything )\S+ ){0,6}?(?:reminders?|alarms?)\b"
_ASKS_TO_BE_TOLD = r"(?:again,? )?(?:what|who|whose|where|when|how|why|which|if|whether)\b"


@dataclass(frozen=True)
class Tool:
    """A tool's function, its description for the model, and its cue: a regex for the start of a clause."""

    run: Callable[..., Outcome]
    parameters: tuple[str, ...]
    family: str
    about: str
    cue: str
    changes: bool = False

    @property
    def environment(self) -> str:
        return ENVIRONMENT_PREFIX + self.family

    def is_cued_by(self, clause: str) -> bool:
        return bool(re.match(self.cue, clause, re.IGNORECASE))


TOOLS = {
    "remind": Tool(
        reminders.remind,
        ("what", "when"),
        "reminders",
        "sets a reminder",
        rf"(?:remind|ping|nudge|alert|wake) me\b(?!,? {_ASKS_TO_BE_TOLD})|(?:don['’]?t|do not) let me forget\b"
        r"|(?:set(?: up)?|make|add|create|schedule|give|I (?:need|want)|I['’]d like) (?:me )?(?:(?:an?|another) )?"
        r"(?:\S+ )?(?:reminder|alarm|timer)\b"
        r"(?! (?:email|letter|message|text|app|system|function|clock|bot|class|using|with|of (?:how|what)|in [a-z]+$))",
        changes=True,
    ),
    "reminders": Tool(
        reminders.reminders,
        (),
        "reminders",
        "lists the reminders",
        r"(?:list|show|read|tell|give|check|what are|what['’]re)(?: me)?(?: all)?(?: of)? "
        r"(?:my |the )?(?:\w+ )?reminders\W*$"
        r"|(?:what|which) reminders (?:do I|have I|are)\b"
        r"|(?:do I have|have I got|are there|did you set) (?:an?y?|my|the) reminders?\b"
        r"|(?:my |any )?reminders\W*$",
    ),
    "reword": Tool(
        reminders.reword,
        ("which", "what"),
        "reminders",
        "gives a reminder other words",
        rf"(?:rename|reword) {_REMINDER}|(?:change|edit|make) {_REMINDER}.* say:? ",
        changes=True,
    ),
    "move": Tool(
        reminders.move,
        ("which", "when"),
        "reminders",
        "gives a reminder another time",
        rf"(?:move|change|reschedule|postpone|push|shift|delay) {_REMINDER}",
        changes=True,
    ),
    "snooze": Tool(
        reminders.snooze,
        ("which", "when"),
        "reminders",
        "puts a reminder off",
        rf"snooze(?:$| (?:it|that|for|until|till|\d+)\b| {_REMINDER})",
        changes=True,
    ),
    "cancel": Tool(
        reminders.cancel,
        ("which",),
        "reminders",
        "cancels a reminder",
        rf"(?:cancel|delete|remove|drop|scrap|clear|stop|turn off) {_REMINDER}|stop reminding me\b",
        changes=True,
    ),
    "add": Tool(
        lists.add,
        ("items", "list"),
        "lists",
        "adds to a list or to the notes",
        rf"(?:add|put|stick|pop|save|jot|write|note|(?:I|we) need)\b(?: .*)? (?:to|on|onto|in|into) {LIST}"
        r"(?=$|[,:]| (?:please|too|as well|for)\b| ‹)|(?:make|take) a note\b|(?:note|jot) (?:\w+ )?down\b"
        rf"|(?:start|create|make) (?:me )?a (?:new )?(?:\S+ ){{1,2}}list(?::| with(?=.*(?:,| and | on it))) ",
        changes=True,
    ),
    "tick": Tool(
        lists.tick,
        ("items", "list"),
        "lists",
        "ticks items off a list",
        rf"(?:tick|cross|check|strike|take|remove|delete|mark|scratch)\b(?! if| whether)(?: .*)? (?:off|from|on) {LIST}"
        rf"|(?:tick|cross|check)\b(?! if| whether)(?: .*)? off\b|mark .+ as done$|(?:clear|empty) {LIST}",
        changes=True,
    ),
    "read": Tool(
        lists.read,
        ("list",),
        "lists",
        "reads a list or the notes",
        rf"(?:(?:read|show|open|list|check|give|tell)(?: me| out)?|what(?:['’]s| is| do I have| have I got)"
        rf"(?: left| still)? (?:on|in)|what are|(?:is|are|check if|check whether) .+ on) {LIST}\W*$"
        r"|what lists do I have\b",
    ),
    "calculate": Tool(
        calculator.calculate,
        ("sum",),
        "calculator",
        "works out a sum, converts units or counts days",
        r"(?:work out|calculate|compute|convert|multiply|divide|split|subtract|add|double|halve|what|which|how)\b"
        r"|[\d($£€-]",
    ),
    "search": Tool(
        lookup.search,
        ("words",),
        "memory",
        "finds what the user has said",
        r"look up (?:my|our|what I)\b|(?:search|check|look in) (?:your |my )?memor(?:y|ies)\b",
    ),
}


def is_for_tools(environment: str) -> bool:
    """Whether the tasks of an environment are answered with tool calls."""
    return environment.startswith(ENVIRONMENT_PREFIX)
