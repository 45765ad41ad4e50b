"""Cuts a message into clauses of one act each. "Milk and eggs" stays whole, and "… and remind me" does not."""

import itertools
import re
from collections.abc import Iterator

from assistant.language.clause import NO_ROLE, QUESTIONS, TALK, Clause, likeliest
from assistant.language.locale import in_any_language
from assistant.language.sentences import sentences
from assistant.language.voice import is_pronoun
from assistant.tools.calls import ToolContext

MOST_JOINTS, LEAST_TO_LOOK, LEAST_TO_CUT = 6, 0.05, 0.6

# These end in words of the user's choosing, which may well sound like a request.
_OPEN_ENDED = ("remind", "schedule", "alarm", "note", "todo", "reword")
_REPEATABLE = {"remind": ("when", "what"), "add": ("items", "list")}
_FORGETTING = ("forget", "forget_last", "forget_conversation")
_WHOLE_WITHOUT_A_NOUN = ("calculate", "clock", "agenda", "search", "note", "notes", "todo", "todos", *_FORGETTING)
_ABBREVIATED = re.compile(r"\b([aApP])\.([mM])(?:\.(?= [a-z\d]| \w+day))?|\b([A-Z][a-z]{2,3})\.(?= \d)")
_ORDINAL_STOP = re.compile(r"(?<!\d)(\d\d?\.) (?=\w)")
_DAY_AND_MONTH = re.compile(r"(?<![\d.])(\d\d?\.\d\d?\.) (?=[a-z])")
_LINES_AFTER_A_COLON = re.compile(r": *\n(.+)", re.DOTALL)
_BEFORE_ITEMS = re.compile(r"(?::| [–-]) ")
_NO_BREAK = "\0"


def clauses_in(text: str, context: ToolContext) -> list[str]:
    return [clause for sentence in _sentences(text, context) for clause in _cut(sentence, context)]


def _sentences(text: str, context: ToolContext) -> list[str]:
    """Neither "5 p.m. on Friday", nor "am 3. März", nor a line break between the items of a list ends a sentence."""
    if items := _LINES_AFTER_A_COLON.search(text):
        text = f"{text[: items.start(1)].rstrip()} {', '.join(line.strip(' -*•') for line in items[1].splitlines())}"
    text = re.sub(r"\.{2,} (?=[a-z\d])", ", ", text)  # dots that trail off end no sentence
    text = _DAY_AND_MONTH.sub(rf"\1{_NO_BREAK}", text)
    if context.locale.language == "de":
        text = _ORDINAL_STOP.sub(rf"\1{_NO_BREAK}", text)
    return [" ".join(each.replace(_NO_BREAK, " ").split()) for each in sentences(_ABBREVIATED.sub(r"\1\2\3", text))]


def _cut(sentence: str, context: ToolContext) -> Iterator[str]:
    words = "|".join(sorted(in_any_language("joints"), key=len, reverse=True))
    joints = list(itertools.islice(re.finditer(rf"(?i)[,;]?(?: (?:{words}))+ |[,;] ", sentence), MOST_JOINTS))
    # All of "every Friday, sum up my week and read my list" is for later.
    if (
        joints
        and context.parser.is_a_request(sentence, LEAST_TO_LOOK)
        and likeliest(context.parser.acts(sentence)) != "schedule"
    ):
        for joint in joints:
            left, right = sentence[: joint.start()], sentence[joint.end() :]
            if (first := _sure(left, context)) and (second := _second_clause(first, right, sentence, context)):
                yield left
                yield from _cut(second, context)
                return
    yield sentence


def _second_clause(first: Clause, right: str, sentence: str, context: ToolContext) -> str | None:
    """Returns `right` as a clause of its own, or None if it belongs to the clause before."""
    if first.act in _REPEATABLE and (another := _another(first, right, context)):
        return another
    if first.act in _FORGETTING and sentence.startswith(",", len(first.text)) and len(right.split()) > 2:
        return None if right[0].isdigit() else right
    if not (second := _sure(right, context)) or context.moment(first.text):
        return None
    if first.act == "add" and _BEFORE_ITEMS.search(first.text) and not (second["noun"] or right.endswith("?")):
        return None
    if {first.act, second.act} == {"add", "tick"} and first["items"] and _has_a_verb_and_items(second):
        return right
    if first.act in _OPEN_ENDED:
        is_apart = second["noun"] and (second["which"] or second.act not in ("cancel", "move", "snooze", "alarm"))
        return right if is_apart and _is_whole(first) else None
    if (
        first.act in (*TALK, "add", "tick")
        and not is_pronoun(second["items"])
        and _is_among_items(first, sentence, context)
    ):
        return None
    if first.act in TALK and is_pronoun(second["items"]) and "," in right.partition(second["items"])[0]:
        return None  # the things that "them" means go on past this joint
    if first.act in TALK:
        return right if _is_whole(second) and first.act != "writing" and second.act not in _FORGETTING else None
    asks = second.act in (*QUESTIONS, "writing", "thread") and len(right.split()) > 2
    return right if _is_whole(first) and (asks or _is_whole(second)) else None


def _has_a_verb_and_items(clause: Clause) -> bool:
    return bool(clause["items"]) and not is_pronoun(clause["items"]) and clause.words[0].role == NO_ROLE


def _is_among_items(first: Clause, sentence: str, context: ToolContext) -> bool:
    """Whether the joint after `first` stands between two items, as in "add bread and butter to my list"."""
    act = likeliest(context.parser.acts(sentence))
    words = context.read_as(sentence, act).words if act in ("add", "tick") else ()
    return next((word.role == "items" for word in words if word.start >= len(first.text)), False)


def _another(first: Clause, right: str, context: ToolContext) -> str | None:
    """Completes the second half of "remind me at 5 to cook and at 6 to eat" with the opening of the first."""
    roles = _REPEATABLE[first.act]
    opening = next((first.text[: word.start] for word in first.words if word.role in roles), "")
    second = context.read_as(opening + right, first.act)
    starts_anew = next((word.role == roles[0] for word in second.words if word.start >= len(opening)), False)
    is_complete = all(each[role] for each in (first, second) for role in roles)
    is_timed = "when" not in roles or all(context.moment(each["when"]) for each in (first, second))
    return second.text if opening and starts_anew and is_complete and is_timed else None


def _sure(text: str, context: ToolContext) -> Clause | None:
    chances = context.parser.acts(text)
    act = likeliest(chances)
    share = sum(map(chances.__getitem__, TALK)) if act in TALK else chances[act]
    return context.read_as(text, act) if share >= LEAST_TO_CUT else None


def _is_whole(clause: Clause) -> bool:
    if clause.act in _WHOLE_WITHOUT_A_NOUN:
        return len(clause.text.split()) > 1 and not (clause.act == "calculate" and clause.text[0].isdigit())
    return clause.act not in TALK and bool(clause["noun"] or clause["list"])
