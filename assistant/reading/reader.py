"""Reads a message: the head and the tagger first, and the model only where they are unsure."""

from dataclasses import replace

from assistant.language.clause import FOLLOW_UP, QUESTIONS, TALK, Clause, likeliest
from assistant.language.cues import NEGATION
from assistant.language.locale import holds_any
from assistant.language.questions import form_of
from assistant.language.terms import terms
from assistant.language.times.dates import is_past
from assistant.language.voice import is_pronoun
from assistant.reading import own_replies
from assistant.reading.acts import LEAST_OPTION, SURE, SecondOpinion, act_among
from assistant.reading.clauses import clauses_in
from assistant.reading.follow_ups import FollowUp
from assistant.reading.marks import with_marks
from assistant.reading.reading import Reading, ToolRequest
from assistant.reading.steps import step_for
from assistant.reading.talk import reading_of_talk
from assistant.tools import finding, lists
from assistant.tools.calls import Call, Outcome, PlannedCall, ToolContext
from assistant.tools.registry import TOOLS, call_of
from storage.records import NOTES, Message, Note, Reminder, of_kind, place_of

LONGEST_REQUEST, LABEL_WORDS = 1000, 2
LEAST_CHECKED, LEAST_UNCHECKED, LEAST_FOR_A_BARE_REMINDER = 0.35, 0.65, 0.9
# How many times likelier an act is, straight after a tool has handled such a record, or after its own label.
IN_CONTEXT = 4
_ON_RECORDS = {
    Reminder: ("move", "cancel", "reword", "snooze"),
    Note: ("add", "tick", "clear", "rename", "read", "todos"),
}
_ADDING = ("add", "todo", "note")
_READING = ("read", "todos", "notes", "overview")
_ON_WHAT_EXISTS = ("cancel", "move", "tick", "clear")
# "I don't need that reminder" cancels it, and "don't cancel it" must not.
LEAST_HINT_OF_A_NO, LEAST_HINT_OF_TALK, LEAST_SAID = 0.04, 0.2, 0.4
LEAST_HINT_OF_LATER, LEAST_FOR_A_NEW_LIST = 0.005, 0.85


class MessageReader:
    """Reads the message of `context`, which it fills with the message's material and with the turn before."""

    def __init__(self, context: ToolContext, reply: Message | None, second_opinion: SecondOpinion | None) -> None:
        self._context = context
        self._reply = reply
        self._second_opinion = second_opinion
        self._steps: list[PlannedCall] = []
        self._rest: list[Clause] = []
        self._acts: list[str] = []
        self._vouched_for: set[str] = set()  # the clauses on which the model agrees with the head
        self._has_company = False

    def read(self) -> Reading:
        reading = self._read()
        return replace(reading, acts=tuple(dict.fromkeys(self._acts)))

    def _read(self) -> Reading:
        context = self._context
        if len(context.message.own_words) > LONGEST_REQUEST:
            return Reading(context.locale)
        text, context.material = with_marks(context.message)
        self._note_the_last_turn()
        clauses = [clause for clause in clauses_in(text, context) if clause not in context.material]
        if self._reply and clauses:
            whole = " ".join(clauses)
            follow_up = FollowUp(whole, self._reply, context, context.parser.acts(whole))
            if call := follow_up.call():
                self._acts.append(FOLLOW_UP)
                request = ToolRequest(text, [PlannedCall(call.tool, call, text)], context, follows_up=True)
                return Reading(context.locale, request)
            if follow_up.declines and self._reply.calls:
                return Reading(context.locale, reply=own_replies.declined(context.locale))
        self._has_company = len(clauses) > 1 and not all(map(context.parser.is_a_request, clauses))
        for clause in clauses:
            if not self._take(clause):
                return Reading(context.locale)
        if any(map(_makes_an_exception, self._steps)):
            return Reading(context.locale, reply=own_replies.no_exceptions(context.locale))
        if any(map(self._schedules_a_change, self._steps)):
            return Reading(context.locale, reply=own_replies.only_reads(context.locale))
        return self._request(text) or reading_of_talk(self._rest, context)

    def _schedules_a_change(self, step: PlannedCall) -> bool:
        prompt = step.call.arguments[0] if step.call and step.tool == "schedule" else None
        parser = self._context.parser
        return bool(prompt and (parser.asks_for_a_change(prompt) or likeliest(parser.acts(step.words)) in _ADDING))

    def _note_the_last_turn(self) -> None:
        if reply := self._reply:
            seen = map(self._context.memory.get, reply.context if reply.calls else ())
            handled = [record for record in seen if isinstance(record, Note | Reminder) and not place_of(record)]
            stored = [reply] if self._context.memory.get(reply.id) else []
            self._context.last = Outcome("", reply.text if stored else None, stored, changed=handled)

    def _take(self, text: str) -> bool:
        """Files a clause as a step or as talk. Returns False if what follows it is a text to be worked on."""
        parser = self._context.parser
        before_a_colon = text.partition(": ")[0]
        if not self._steps and likeliest(parser.acts(before_a_colon)) == "writing" and before_a_colon != text:
            return False
        chances = self._chances(text)
        act = act_among(text, chances, self._opinion_on)
        clause = self._context.read_as(text, act)
        if step := self._step(clause, chances):
            self._steps.append(step)
            self._acts.append(act)
        elif (note := self._open_note()) and act not in QUESTIONS:
            self._steps[-1] = replace(self._steps[-1], call=Call("add", (f"{note}. {text.rstrip('.')}", NOTES)))
        else:
            self._rest.append(clause)
            self._acts.append(
                "telling" if act in _ON_WHAT_EXISTS else act
            )  # "it moved to Friday" is news, if no reminder fits
        return bool(self._steps) or act != "writing"

    def _chances(self, text: str) -> dict[str, float]:
        chances = self._context.parser.acts(text)
        label, colon, _ = text.partition(": ")
        if colon and len(label.split()) <= LABEL_WORDS:  # it says what the words after it are, however they sound
            of_the_label = self._context.parser.acts(label)
            for act in ("todo", "note"):
                chances[act] += IN_CONTEXT * (of_the_label[act] + of_the_label[f"{act}s"])
        for kind, acts in _ON_RECORDS.items():
            if any(isinstance(record, kind) for record in self._context.last.changed):
                chances |= {act: chances[act] * IN_CONTEXT for act in acts}
        asked = self._context.memory.get(self._reply.parent) if self._reply else None
        if isinstance(asked, Message) and "writing" in asked.acts:  # the draft is likely to be changed
            chances["thread"] *= IN_CONTEXT
        if not NEGATION.search(text) and self._context.last.changed:  # "cancel it" declines only a question
            chances["no"] /= IN_CONTEXT
        if chances["add"] >= LEAST_OPTION and not self._names_an_item(text):  # there is nothing to tick
            chances["tick"] /= IN_CONTEXT
        if chances["schedule"] >= LEAST_HINT_OF_LATER and (acts := self._acts_put_off(text)):
            chances |= {"schedule": chances["schedule"] + sum(map(chances.__getitem__, acts))} | dict.fromkeys(
                acts, 0.0
            )
        total = sum(chances.values())
        return {act: chance / total for act, chance in chances.items()}

    def _acts_put_off(self, text: str) -> tuple[str, ...]:
        """Returns the acts that make no sense now, given a repeat: "every Friday, read my list" is for Fridays."""
        when = self._context.read_as(text, "schedule")["when"]
        if not (when and (moment := self._context.moment(when)) and moment.repeat):
            return ()
        # At the end of a question, the repeat is a part of what is asked: "what do I do every Friday".
        others = (*_ADDING, "clear", "agenda", "personal", "reminders", "writing") if text.startswith(when) else ()
        return (*_READING, *others)

    def _names_an_item(self, text: str) -> bool:
        return any(not set(terms(item.text)).isdisjoint(terms(text)) for item in lists.open_items(self._context.memory))

    def _step(self, clause: Clause, chances: dict[str, float]) -> PlannedCall | None:
        context, aside, is_chained = self._context, self._rest[-1].text if self._rest else "", bool(self._steps)
        if clause.act == "undo":
            # After a reply of the model's, "go back to how it was" is about that reply.
            is_meant = not self._reply or self._reply.calls or len(clause.text.split()) == 1
            return PlannedCall("undo", call_of("undo"), clause.text) if is_meant else None
        if clause.act == "personal" and (call := _look_up(clause.text, context)):
            return PlannedCall(call.tool, call, clause.text)
        # What the last turn makes likelier must not cast doubt on a plain request of another kind.
        # Nor does doubt about the list cast any on whether something is to be added.
        alike = _ADDING if clause.act in _ADDING else (clause.act,)
        chance = max(sum(each[act] for act in alike) for each in (chances, context.parser.acts(clause.text)))
        is_sure = self._is_sure_enough(clause, chance) and not self._asks_again(clause)
        step = step_for(clause, context, aside, is_chained) if is_sure else None
        context.asks_first |= bool(step and clause.act in ("cancel", "move") and self._is_in_doubt(clause))
        # Only a sum that code can read is taken on a doubt.
        if not step and (chances["calculate"] >= LEAST_OPTION or clause.act == "thread"):
            sum_ = step_for(context.read_as(clause.text, "calculate"), context, aside, is_chained)
            return sum_ if sum_ and sum_.call else None
        return step

    def _is_sure_enough(self, clause: Clause, chance: float) -> bool:
        """A request that names neither a reminder nor a list, nor a time, rests on the head alone."""
        if clause.act in ("tick", "clear", "add") and NEGATION.search(clause.wording) and self._is_in_doubt(clause):
            return False
        is_a_known_list = clause["list"] and lists.known_as(self._context.memory, clause["list"])
        is_timed = bool(clause["when"]) and clause.act not in ("agenda", "schedule") and chance >= LEAST_CHECKED
        if is_timed and clause.act == "remind" and chance < LEAST_UNCHECKED:  # news has its times too
            is_timed = not is_past(clause.text) and self._context.moment(clause["when"]) is not None
        orders_a_sum = clause.act == "calculate" and holds_any(clause.wording, "orders_a_sum")
        if clause["noun"] or is_a_known_list or is_timed or orders_a_sum:
            return True
        if clause.act == "remind":  # as in "that reminds me, the boiler is leaking"
            follows_another = of_kind(self._context.last.changed, Reminder)
            return chance >= (SURE if follows_another else LEAST_FOR_A_BARE_REMINDER)
        if clause.act == "add" and clause["list"]:  # it would start a list that nobody has called one
            return chance >= LEAST_FOR_A_NEW_LIST
        if clause.act in ("read", "add") and len(clause.text.split()) == 1:
            return False
        # Code has the last word on the others: on whether the sum can be read, or such a reminder exists.
        is_unchecked = clause.act in ("clock", "add", "todo", "note", "search", "schedule") or self._has_company
        return chance >= (LEAST_UNCHECKED if is_unchecked else LEAST_CHECKED) or clause.text in self._vouched_for

    def _asks_again(self, clause: Clause) -> bool:
        """As in "remind me of the hotel that you suggested", which has no time and wants an answer now."""
        search = self._context.search
        if clause.act != "remind" or clause["when"] or not search:
            return False
        runtime, acts = search.runtime, self._context.parser.acts(clause.text)
        said = runtime.reader.operations(clause.text)["said"]
        return said + acts["reply"] + acts["personal"] >= LEAST_SAID and said >= LEAST_HINT_OF_TALK

    def _is_in_doubt(self, clause: Clause) -> bool:
        """Whether the clause may well forbid the change, or only speak of it."""
        chances = self._context.parser.acts(clause.text)
        if NEGATION.search(clause.wording) and chances["no"] >= LEAST_HINT_OF_A_NO:
            return True
        return bool(clause["which"]) and sum(chances[act] for act in TALK) >= LEAST_HINT_OF_TALK

    def _opinion_on(self, text: str, acts: list[str]) -> str | None:
        if act := self._second_opinion and self._second_opinion(text, acts):
            self._vouched_for.update([text] * (act == acts[0]))
        return act or None

    def _open_note(self) -> str | None:
        """Returns the text of a note that the last step takes, to which further sentences belong."""
        call = self._steps[-1].call if self._steps else None
        is_a_note = call and call.tool == "add" and call.arguments[1] == NOTES and not is_pronoun(call.arguments[0])
        return call.arguments[0] if call and is_a_note else None

    def _request(self, text: str) -> Reading | None:
        """A request that changes nothing gives way to the rest of the message, which may be a problem in words."""
        questions = [clause.text for clause in self._rest if clause.act in (*QUESTIONS, "writing")]
        changes = any(TOOLS[step.tool].changes for step in self._steps)
        has_numbers = any(map(str.isdigit, "".join(clause.text for clause in self._rest)))
        is_part_of_a_problem = (has_numbers or questions) and any(step.tool == "calculate" for step in self._steps)
        if not self._steps or (not changes and (is_part_of_a_problem or len(self._rest) > 2)):
            return None
        # Each step may draw on its own clause and on those that are no step's, but never on another step's.
        asides = [clause.text for clause in self._rest]
        steps = [replace(step, words=" ".join([*asides, step.words])) for step in self._steps]
        request = ToolRequest(text, steps, self._context)
        return Reading(self._context.locale, request, " ".join(questions), claims="all")


def _makes_an_exception(step: PlannedCall) -> bool:
    """As in "cancel all but the dentist", of which the tool would take the one that is to be left alone."""
    return step.tool in _ON_WHAT_EXISTS and holds_any(step.words, "all") and holds_any(step.words, "exceptions")


def _look_up(question: str, context: ToolContext) -> Call | None:
    """Has a reminder answer "when is the dentist?". It knows its time better than the message that first set it."""
    asked = set(terms(question)) if form_of(question) == "date" else set()
    if not (asked and any(asked <= set(terms(each.text)) for each in finding.upcoming(context.memory))):
        return None
    return call_of("reminders", which=" ".join(word for word in question.rstrip("?").split() if terms(word)))
