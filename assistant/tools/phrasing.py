"""The usual ways of asking for each tool. They are read without the model, which is quicker and surer."""

import re
from collections.abc import Callable
from datetime import datetime

from assistant.language.times.moments import moment_of
from assistant.tools.calls import PRONOUN, Call
from assistant.tools.registry import LIST
from storage.records import NOTES

MOST_WORDS_IN_A_TIME = 12

_REMIND = (
    r"(?:(?P<prefix>.+?),? )??(?:(?:remind|ping|nudge|alert) me|(?P<wake>wake) me(?: up)?"
    r"|(?:don['’]?t|do not) let me forget|(?:set(?: up)?|make|add|create|give|I need|I want|I['’]d like) "
    r"(?:me )?(?:an? |another )?(?P<noun>reminder|alarm|timer))\b[,:]? ?(?P<rest>.*)"
)
_WHICH = (
    r"(?:(?:all )?(?:of )?(?:my|the) )?(?P<before>.*?) ??(?:reminders?|alarms?)"
    r"(?: (?:to|about|for|that|on|at|of) (?P<after>.+))?"
)
_EARLY_HOUR = r"(?i)^(?:(?:for )?tomorrow )?(?:at|for) [4-9](?::\d\d)?(?: tomorrow)?$"
_CALCULATE = (
    r"(?:(?P<order>work out|calculate|compute|convert):? )?(?P<question>(?:what(?:['’]?s| is| are)|how much is) )?"
    r"(?P<sum>.+?)(?: ?=| is)?"
)
_IDIOM_OR_DATE = r"24/7|9/11|50[/-]50|20/20|9-5|\d+(?:[/-]\d+){2}"
# In "turn the oven on at 5" the "on" is the oven's.
_STRAY_WORD = re.compile(
    r"(?:and|of|time)\b|(?:on|in|by|this|the|at)(?:$| (?:at|on|in|to\w+|every|next|this)\b)", re.IGNORECASE
)
# In "ask about Friday" the day is part of the subject, and in "check in on Friday" it is not.
_LEADS_ON = {"about", "after", "before", "for", "from", "in", "next", "of", "to", "until"}
_BEGINS_A_TIME = re.compile(r"(?:at|on|in|by|every|each|this|next|tomorrow|tonight|today)\b", re.IGNORECASE)
_ADDS_TO_A_TIME = re.compile(r"(?:at|on|in the|by|every|each|this|tomorrow|tonight|today)\b", re.IGNORECASE)
_UNREAD_TIME = re.compile(r"\b(?:on|at) (?:the )?\d\S*(?: and)?$", re.IGNORECASE)
_FORMS: dict[str, list[tuple[str, tuple[str, ...]]]] = {
    "reminders": [(r".*", ())],
    "add": [
        (
            rf"(?:add|put|save|write)(?: {PRONOUN}| the following)? (?:to|on|in) ({LIST})[:,]? (?!please|too)(.+)",
            (r"\2", r"\1"),
        ),
        (
            rf"(?:add|put|stick|pop|save|(?:jot|write|note) down|I need|we need) (.+) (?:to|on|onto|in|into) ({LIST})",
            (r"\1", r"\2"),
        ),
        (rf"(?:note|jot) ({PRONOUN}) down", (r"\1", NOTES)),
        (
            rf"(?:(?:make|take) a note|(?:note|jot)(?: {PRONOUN})? down)(?: that| of(?: this:)?| to|:|,)? (.+)",
            (r"\1", NOTES),
        ),
        (r"(?:start|create|make) (?:me )?a (?:new )?(.+?) list(?: with|:) (.+?)(?: on it)?", (r"\2", r"\1")),
    ],
    "tick": [
        (rf"(?:clear|empty) ({LIST})", ("all", r"\1")),
        (rf"\w+ (?:off )?(.+?)(?: as done)? (?:off(?: of| on)?|from|on) ({LIST})", (r"\1", r"\2")),
        (r"\w+ off (.+)", (r"\1", "")),
        (r"\w+ (.+) (?:off|as done)", (r"\1", "")),
    ],
    "read": [(rf".*?({LIST})", (r"\1",)), (r"what lists do I have", ("",))],
    "search": [(r"(?:look up|(?:search|check|look in) (?:your |my )?memor(?:y|ies) (?:for|about)) (.+)", (r"\1",))],
}


def usual_call(tool: str, clause: str, now: datetime) -> Call | None:
    """None if `clause` is worded in some other way."""
    if reader := _READERS.get(tool):
        return reader(clause, now)
    for form, arguments in _FORMS[tool]:
        if found := _whole(form, clause):
            return Call(tool, tuple(map(found.expand, arguments)))
    return None


def _remind(clause: str, now: datetime) -> Call | None:
    if not (found := _whole(_REMIND, clause)):
        return None
    prefix, rest = found["prefix"] or "", found["rest"]
    cuts = [
        (f"{prefix} {when}".strip(" ,"), what) for when, what in _cuts(rest, r"(?:^| |(?=:))(?:to|that|about|of|:) |$")
    ]
    # The longest time that can be read. If there is none, the tool will say which words it could not read.
    when, what = next((cut for cut in reversed(cuts) if not cut[0] or moment_of(cut[0], now)), cuts[0])
    if not (when and rest.removesuffix(what).lower().endswith("that ")):  # "that the vet is at 3" gives no time to ring
        what, trailing = _before_a_time(what, now, when, after_for=bool(found["noun"] and not when))
        when = f"{when} {trailing}".strip()
    unnamed = "wake up" if found["wake"] else (found["noun"] or "").lower().replace("reminder", "")
    to_get_up = unnamed in ("wake up", "alarm") and not what and re.search(_EARLY_HOUR, when)
    return Call("remind", (what or unnamed, when + " in the morning" * bool(to_get_up)))


def _move(clause: str, now: datetime) -> Call | None:
    _, _, rest = clause.partition(" ")
    for which, when in _cuts(re.sub(r"(?i)\b back\b", "", rest), r" (?:to|until|till) | (?=by |for |an? |\d)"):
        if moment_of(when, now) and (named := _which(which)) is not None:
            return Call("move", (named, when))
    return None


def _reword(clause: str, now: datetime) -> Call | None:
    rest = clause.partition(" ")[2]
    for which, what in (*_cuts(rest, r" (?:to )?say:? "), *_cuts(rest, r" (?:to|as):? ")):
        if (named := _which(which)) is not None:
            return Call("reword", (named, what))
    return None


def _snooze(clause: str, now: datetime) -> Call | None:
    which, when = _before_a_time(clause.partition(" ")[2].replace("till ", "until "), now, after_for=True)
    named = _which(which) if which else "it"
    return None if named is None else Call("snooze", (named, when))


def _cancel(clause: str, now: datetime) -> Call | None:
    if stop := _whole(r"stop reminding me(?: (?:to|about|of) (.+))?", clause):
        return Call("cancel", (stop[1] or "it",))
    rest = re.sub(r"(?i)^(?:turn off|\w+) ", "", clause)
    named = "all" if _whole(r"(?:all (?:of )?(?:my |the )?|my )reminders", rest) else _which(rest)
    return None if named is None else Call("cancel", (named,))


def _calculate(clause: str, now: datetime) -> Call | None:
    found = _whole(_CALCULATE, clause)
    if not found or (
        not found["order"] and _whole(_IDIOM_OR_DATE if found["question"] else r"[\d./%-]+", found["sum"])
    ):
        return None
    return Call("calculate", (found["sum"],))


def _which(words: str) -> str | None:
    if _whole(rf"{PRONOUN}(?: one| reminder)?", words):
        return "it"
    found = _whole(_WHICH, words)
    return found and (" ".join(filter(None, [found["before"], found["after"]])) or "it")


def _before_a_time(text: str, now: datetime, begun: str = "", after_for: bool = False) -> tuple[str, str]:
    """`text` up to the longest time at its end, and that. In "book a table for Friday" the day is the table's."""
    words = text.split()
    for start in range(max(len(words) - MOST_WORDS_IN_A_TIME, 0), len(words)):
        subject, ending = " ".join(words[:start]).rstrip(","), " ".join(words[start:])
        if _STRAY_WORD.match(ending) or not moment_of(f"{begun} {ending}", now):
            continue
        is_led_into = start and words[start - 1].lower() in _LEADS_ON and not _BEGINS_A_TIME.match(ending)
        is_the_subjects = is_led_into or (words[start].lower() == "for" and not after_for)
        if is_the_subjects or _UNREAD_TIME.search(subject) or (begun and not _adds_to(begun, ending, now)):
            break
        return subject, ending
    return text, ""


def _adds_to(begun: str, ending: str, now: datetime) -> bool:
    if re.match(r"(?i)(?:until|till)\b", ending):
        return bool((moment := moment_of(begun, now)) and moment.repeat)
    return bool(_ADDS_TO_A_TIME.match(ending))


def _cuts(text: str, joint: str) -> list[tuple[str, str]]:
    return [(text[: cut.start()], text[cut.end() :]) for cut in re.finditer(joint, text, re.IGNORECASE)]


def _whole(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE)


_READERS: dict[str, Callable[[str, datetime], Call | None]] = {
    "remind": _remind,
    "reword": _reword,
    "move": _move,
    "snooze": _snooze,
    "cancel": _cancel,
    "calculate": _calculate,
}
