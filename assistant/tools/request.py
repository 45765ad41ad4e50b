"""Decides whether a message is a tool request. No model is asked, and only the user's own words count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from assistant.language.times.moments import moment_of
from assistant.language.questions import asks
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.language.statements import material_in, sort_out
from assistant.tools.calculator import worked_out
from assistant.tools.calls import PRONOUN, Call, Outcome, PlannedCall, Refusal, ToolContext, is_pronoun
from assistant.tools.lists import known_as, list_names, open_items
from assistant.tools.phrasing import usual_call
from assistant.tools.registry import LIST, TOOLS
from storage.records import NOTES, Message, Note, Reminder, of_kind, place_of

LONGEST_REQUEST = 1000

_COURTESY = re.compile(
    r"^(?:(?:ok(?:ay)?|oh|hey|hi|hello|dormouse|thanks|thank you|please|pls|also|and|then|now|just|so|actually|first"
    r"|great)\b[,!]? *|(?:can|could|would|will) you |I(?:['’]d like| want| need) you to )*"
    r"|(?:,? (?:please|thanks|thank you|too|as well|instead))*[\s.!?]*$",
    re.IGNORECASE,
)
_JOINT = re.compile(r"((?:[,;]? (?:and then|and|then|so)|[,;]) )", re.IGNORECASE)
_TIME_FIRST = re.compile(r"(.+?),? (?=remind me\b)", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"(?:(?:no|sorry|I meant?|make (?:it|that)|(?:move|change) (?:it|that) to)\b\W*)*", re.IGNORECASE
)
_FAREWELL = re.compile(r"(?:good )?(?:night|morning|afternoon|evening)", re.IGNORECASE)
_ABBREVIATED = re.compile(r"\b([aApP])\.([mM])(?:\.(?= [a-z\d]| \w+day))?|\b([A-Z][a-z]{2,3})\.(?= \d)")
_LIST_IN_LINES = re.compile(r"\blist: *\n(.+)", re.IGNORECASE | re.DOTALL)
_EVERYDAY_LIST = re.compile(r"\b(?:my|our|shopping|grocer\w+|to.?do|packing|reading|guest|wish)\b", re.IGNORECASE)


@dataclass(frozen=True)
class ToolRequest:
    text: str  # the user's own words, with a mark in place of each piece of material
    steps: Sequence[PlannedCall]
    context: ToolContext
    asides: Sequence[str] = field(default_factory=tuple)  # the rest of the message
    follows_up: bool = False

    @property
    def environment(self) -> str:
        return TOOLS[self.steps[-1].tool].environment


def tool_request_in(context: ToolContext, earlier: Sequence[Message], reader: Reader) -> ToolRequest | None:
    """Returns the message's tool request, if any, and puts its material and the last reply in `context`."""
    if len(context.message.own_words) > LONGEST_REQUEST:
        return None
    text, context.material = _with_marks(context.message)
    if earlier and (reply := earlier[-1]).role == "assistant":
        seen = map(context.memory.get, reply.context)
        handled = [record for record in seen if isinstance(record, Note | Reminder) and not place_of(record)]
        stored = [reply] if context.memory.get(reply.id) else []
        context.last = Outcome("", reply.text if stored else None, stored, changed=handled)
        if call := _follow_up(text, context, earlier):
            return ToolRequest(text, [PlannedCall(call.tool, call, text)], context, follows_up=True)
    steps: list[PlannedCall] = []
    asides: list[str] = []
    follows_a_sum = bool(earlier and any(call.startswith("calculate(") for call in earlier[-1].calls))
    clauses = [clause for sentence in _sentences(text) for clause in _clauses(sentence, context)]
    for clause in clauses:
        if not (step := _step(clause, context, chained=bool(steps) or follows_a_sum)):
            if steps and _takes_a_note(last := steps[-1].call) and last and not asks(clause):
                steps[-1] = replace(steps[-1], call=Call("add", (f"{last.arguments[0]}. {clause}", NOTES)))
            else:
                asides.append(clause)
        elif not steps and sort_out(asides, reader).framed:
            return None
        else:
            steps.append(replace(step if steps else _with_referent(step, context, asides), words=clause))
    asides = [aside for aside in asides if aside not in context.material]
    if any(TOOLS[step.tool].changes for step in steps) or (steps and not asides and all(step.call for step in steps)):
        return ToolRequest(text, _sharing_the_rest(clauses, steps), context, asides)
    return None


def asks_for_a_change(text: str) -> bool:
    """Whether it might, in some conversation."""
    starts = (
        "".join(parts[place:]) for parts in map(_JOINT.split, sentences(text)) for place in range(0, len(parts), 2)
    )
    openings = (_TIME_FIRST.sub("", _bare(start), count=1) for start in starts)
    return any(tool.changes and tool.is_cued_by(opening) for opening in openings for tool in TOOLS.values())


def _sharing_the_rest(clauses: Sequence[str], steps: Sequence[PlannedCall]) -> list[PlannedCall]:
    """Each step gets its own clause and those that are no step's, so none can be given another's words."""
    taken = {step.words for step in steps}
    return [
        replace(step, words=" ".join(clause for clause in clauses if clause == step.words or clause not in taken))
        for step in steps
    ]


def _sentences(text: str) -> list[str]:
    """Neither "5 p.m. on Friday" nor a line break between the items of a list ends one."""
    if items := _LIST_IN_LINES.search(text):
        text = f"{text[: items.start(1)].rstrip()} {', '.join(line.strip(' -*•') for line in items[1].splitlines())}"
    return sentences(_ABBREVIATED.sub(r"\1\2\3", text))


def _takes_a_note(call: Call | None) -> bool:
    return bool(call and call.tool == "add" and call.arguments[1] == NOTES and not is_pronoun(call.arguments[0]))


def _with_marks(message: Message) -> tuple[str, dict[str, str]]:
    text, material = message.text, {}
    for number, piece in enumerate(sorted(material_in(message), key=len, reverse=True), 1):
        if piece.strip():
            text = text.replace(piece, mark := f"‹text{number}›")
            material[mark] = piece.strip() if piece in message.pastes else piece.strip().strip("\"'“”‘’«»„")
    return re.sub(r":\s*\n\s*(?=‹text)", ": ", text), material


def _follow_up(text: str, context: ToolContext, earlier: Sequence[Message]) -> Call | None:
    """A time alone completes a reminder that lacked one, or moves the one that was just set."""
    last = Call.parse(earlier[-1].calls[-1]) if earlier[-1].calls else None
    if not last or last.tool not in ("remind", "move", "snooze"):
        return None
    words, was_set = _bare(text), bool(of_kind(context.last.changed, Reminder))
    if was_set and re.fullmatch(rf"(?i)(?:no\W+)?(?:cancel|delete|undo) {PRONOUN}", words):
        return Call("cancel", ("it",))
    if _FAREWELL.fullmatch(words) or not moment_of(when := _SECOND_THOUGHT.sub("", words, count=1), context.message.at):
        return None
    if was_set:
        return Call("move", ("it", when))
    # The subject was given in the first of what may be several tries.
    for asked, reply in zip(earlier[-2::-2], earlier[::-2], strict=False):
        if not (reply.calls and (call := Call.parse(reply.calls[-1])) and call.arguments[:1] == last.arguments[:1]):
            break
        context.basis, context.material = (asked.id,), _with_marks(asked)[1]
    return Call(last.tool, (*last.arguments[:1], when))


def _clauses(sentence: str, context: ToolContext) -> Iterator[str]:
    """Split only where a new step begins: "milk and eggs" stays whole."""
    clause, *rest = _JOINT.split(sentence)
    for place in range(0, len(rest), 2):
        step = _step(_bare("".join(rest[place + 1 :])), context, chained=True)
        if TOOLS["calculate"].is_cued_by(piece := _bare(rest[place + 1])) and not (step and step.tool != "calculate"):
            step = _step(piece, context, chained=True)
            step = step if step and step.call and not piece[0].isdigit() else None
        if step and not moment_of(clause, context.message.at) and not _is_to_be_reminded_of(step, clause):
            yield from filter(None, [_bare(clause)])
            clause = rest[place + 1]
        elif not step and all(TOOLS["add"].is_cued_by(each) for each in (_bare(clause), f"add {piece}")):
            yield _bare(clause)
            clause = f"add {rest[place + 1]}"
        else:
            clause += rest[place] + rest[place + 1]
    yield from filter(None, [_bare(clause)])


def _is_to_be_reminded_of(step: PlannedCall, before: str) -> bool:
    """As in "Remind me at 7 to get up and turn off the alarm"."""
    stands_alone = step.tool in ("remind", "reminders") or (step.tool == "add" and not _takes_a_note(step.call))
    return not (stands_alone and step.call) and bool(re.search(r"(?i)\bremind(?: me|er)\b.* to ", before))


def _step(clause: str, context: ToolContext, chained: bool) -> PlannedCall | None:
    now = context.message.at
    time_first = _TIME_FIRST.match(clause)
    opening = clause[time_first.end() :] if time_first and moment_of(time_first[1], now) else clause
    for name, tool in TOOLS.items():
        if not tool.is_cued_by(opening):
            continue
        call = usual_call(name, clause, now)
        if name == "calculate":
            return _calculation(clause, call, now, chained)
        if name in ("move", "reword", "cancel") and not (call or context.memory.live(Reminder)):
            continue  # as in "change the alarm battery"
        if (
            _is_about_a_list(name, clause, context)
            if tool.family == "lists"
            else not _asks_of_memory(call, opening, context)
        ):
            return PlannedCall(name, call)
    return None


def _calculation(clause: str, call: Call | None, now: datetime, chained: bool) -> PlannedCall | None:
    if call:
        question = call.arguments[0]
        stand_ins = ("1", "1 m", "1 kg", "1 l", "1 s", "1 K", "1 May 2000") if chained else ()
        try:
            wordings = {question, *(re.sub(rf"(?i)\b{PRONOUN}\b", each, question) for each in stand_ins)}
            if any(worked_out(wording, now.date()) for wording in wordings):
                return PlannedCall("calculate", call)
        except Refusal:  # it is a sum all the same
            return PlannedCall("calculate", call)
    return PlannedCall("calculate", None) if re.match(r"(?i)(?:work out|calculate|compute)\b.*\d", clause) else None


def _is_about_a_list(tool: str, clause: str, context: ToolContext) -> bool:
    """Not so "add Oslo to the list" after a list of cities, or "what is on my bucket list" if none is kept."""
    if not (named := re.findall(LIST, clause, re.IGNORECASE)):
        return tool != "tick" or bool(open_items(context.memory))
    if known_as(context.memory, named[-1]) or of_kind(context.last.changed, Note):
        return True
    if tool == "add":
        return bool(_EVERYDAY_LIST.search(named[-1]))
    return bool(re.fullmatch(r"(?i)(?:my|our) lists?", named[-1]) and list_names(context.memory))


def _asks_of_memory(call: Call | None, clause: str, context: ToolContext) -> bool:
    """As in "Remind me of my sister's name", which has neither a "to" nor a time to come."""
    if not (call and re.match(r"(?i)remind me,? (?:again,? )?(?:of|about|my|our|\w+['’]s)\b", clause)):
        return False
    moment = moment_of(when := call.arguments[1], now := context.message.at, zone=context.zone)
    of_a_day = re.match(r"(?i)remind me of\b", clause) and not re.search(r"(?i)\b(?:at|in|every)\b", when)
    return not moment or moment.due <= now or bool(of_a_day)


def _with_referent(step: PlannedCall, context: ToolContext, asides: list[str]) -> PlannedCall:
    """In a first step, "it" is the material or what was said just before it, and failing those the last reply."""
    if not (step.call and step.tool in ("remind", "add", "tick")):
        return step
    subject, *rest = step.call.arguments
    if subject and not is_pronoun(subject):
        return step
    if context.material:
        return PlannedCall(step.tool, Call(step.tool, (" ".join(context.material), *rest)))
    if asides and (step.tool == "remind" or rest[0].endswith("notes")):
        return PlannedCall(step.tool, Call(step.tool, (asides.pop(), *rest)))
    return PlannedCall(step.tool, None) if asides else step


def _bare(clause: str) -> str:
    return _COURTESY.sub("", " ".join(clause.split()))
