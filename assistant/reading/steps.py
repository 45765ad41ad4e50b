"""Turns a clause into a call of a tool, whose arguments are the user's own words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from assistant.language.clause import NO_ROLE, Clause
from assistant.language.locale import holds_any
from assistant.language.terms import terms
from assistant.language.times.moments import Moment, moment_of
from assistant.language.times.spans import period_ahead, time_in
from assistant.language.voice import is_pronoun
from assistant.reading.time_words import with_whole_time
from assistant.tools import finding, lists
from assistant.tools.calculator import is_a_sum
from assistant.tools.calls import Call, PlannedCall, Refusal, ToolContext
from assistant.tools.matching import fitting
from assistant.tools.registry import call_of
from storage.records import NOTES, Note, Reminder, of_kind

GETTING_UP = range(4, 10)
ANSWERING = 0.0  # on the reranker's scale


@dataclass(frozen=True)
class Steps:
    """Reads the clauses of one message."""

    context: ToolContext
    aside: str = ""  # what was said just before the clause, to which "it" may point
    is_chained: bool = False  # whether another step comes first

    def step_for(self, clause: Clause) -> PlannedCall | None:
        """Returns None if the clause turns out to be no request, as "cancel the gym" is without such a reminder."""
        if clause.act == "calculate":
            return self._calculate(clause)
        readers: dict[str, Callable[[Clause], Call | None]] = {
            **dict.fromkeys(("remind", "alarm", "timer"), self._remind),
            **dict.fromkeys(("reminders", "move", "reword", "snooze", "cancel"), self._on_reminders),
            **dict.fromkeys(("tick", "read", "rename", "clear"), self._on_a_list),
            "add": lambda _: self._add(clause["items"] or _pronoun_in(clause), clause["list"], bool(clause["noun"])),
            "todo": self._todo,
            "note": lambda _: self._add(clause["what"] or "it", NOTES),
            "todos": lambda _: call_of("read", list=lists.TODO),
            "notes": lambda _: call_of("read", list=NOTES),
            "agenda": self._agenda,
            "clock": lambda _: call_of("clock"),
            "search": lambda _: call_of("search", words=clause["words"]) if clause["words"] else None,
        }
        call = readers[clause.act](clause) if clause.act in readers else None
        return call and PlannedCall(call.tool, call, clause.text)

    def moment(self, words: str, current: datetime | None = None) -> Moment | None:
        context = self.context
        return moment_of(words, context.message.at, current, context.zone, context.locale)

    def _agenda(self, clause: Clause) -> Call:
        now, zone, locale = self.context.message.at, self.context.zone, self.context.locale
        return call_of(
            "agenda", when=with_whole_time(clause, lambda when: bool(period_ahead(when, now, zone, locale)))["when"]
        )

    def _remind(self, clause: Clause) -> Call | None:
        clause = with_whole_time(clause, lambda words: bool(self.moment(words)), self._names_day_and_hour)
        what, when = self._with_its_end(clause["what"], clause["when"])
        if clause.act == "timer":
            what = what or self.context.say("timer")
        elif clause.act == "alarm":
            early = self.moment(f"{when} in the morning")
            if early and not what and early.due.hour in GETTING_UP and early != self.moment(when):
                when += " in the morning" * any(map(str.isdigit, when))
            what = what or self.context.say("wake up")
        elif not (clause["noun"] or when):
            return call_of("remind", what=what) if what else None
        elif (not what or is_pronoun(what)) and not self.is_chained:
            what, when = self._told_before(what or clause.loose_words * (not self.aside), when)
        elif not when and (own := time_in(what, self.context.message.at, self.context.zone, clause.locale)):
            when = own[0]  # as in "remind me that the fair is on Sunday"
        return call_of("remind", what=what, when=when)

    def _names_day_and_hour(self, words: str) -> bool:
        moment = self.moment(words)
        return bool(moment and moment.names_the_day and moment.names_the_hour)

    def _with_its_end(self, what: str, when: str) -> tuple[str, str]:
        """Gives a repeat the end that stands after its subject: "daily to air the shed until Friday"."""
        words, moment = what.split(), self.moment(when)
        for start in range(1, len(words)) if moment and moment.repeat else ():
            ended = self.moment(longer := " ".join([when, *words[start:]]))
            if ended and ended.repeat and ended.repeat.until:
                return " ".join(words[:start]), longer
        return what, when

    def _told_before(self, what: str, when: str) -> tuple[str, str]:
        """Fills in "remind me the day before" from the material, or from what was said just before it."""
        if self.context.material or not self.aside:
            return " ".join(self.context.material) or what, when
        told = self.context.read_as(self.aside, "plan")["when"]
        own, its = self.moment(when), self.moment(told)
        if its and not when:
            when = told
        elif its and not (own and own.names_the_day and not self._is_a_lead(when)):
            when = f"{when} {told}" if self.moment(f"{when} {told}") else when
        return self.aside.rstrip(".!"), when

    def _is_a_lead(self, when: str) -> bool:
        """Whether `when` is reckoned from another time, as "an hour before" is."""
        later = self.context.message.at.replace(year=self.context.message.at.year + 4)
        moment = self.moment(when, later)
        return bool(moment and moment.due < later and moment.due.year >= later.year - 1)

    def _on_reminders(self, clause: Clause) -> Call | None:
        if clause.act in ("move", "snooze"):
            clause = with_whole_time(clause, lambda words: bool(self.moment(words)))
        which, on = clause["which"], clause["on"]
        if not which:
            which = self._subject_missed(clause)
            on = "" if which and set(terms(on)) <= set(terms(which)) else on  # "lunch" is a time and a subject
        if not (clause["noun"] or clause.act == "snooze" or self._points_to_a_reminder(which, on, clause.act)):
            return None
        when = clause["when"]
        if clause.act == "move" and on and not when and not finding.search(self.context, "", on).records:
            when, on = on, ""  # no reminder is due then, so that is the new time
        if clause.act != "reminders":
            which = f"{finding.ALL} {which}".strip() if clause["all"] else which or "it" * (not on)
        return call_of(clause.act, which=which, on=on, when=when, what=clause["what"])

    def _subject_missed(self, clause: Clause) -> str:
        """Returns words that the tagger passed over, lest a request about one reminder be taken for another.

        The reminders themselves show which words are a subject. Those may stand in the remark before the request.
        """
        spare = [clause.text[w.start : w.end] for w in clause.words if w.role in (NO_ROLE, "on") and w.start]
        said = [*spare, *re.findall(r"\w+", self.aside)]
        subjects = [own for each in finding.upcoming(self.context.memory) if (own := set(terms(each.text)))]
        named = max((own for own in subjects if own <= set(terms(" ".join(said)))), key=len, default=set())
        if words := " ".join(dict.fromkeys(word for word in said if named.intersection(terms(word)))):
            return words
        loose = clause.loose_words
        fits = loose and fitting(loose, finding.upcoming(self.context.memory)).records
        is_settled = clause["on"] or clause["all"] or clause.act in ("reminders", "snooze") or self.context.last.changed
        return loose if fits or not is_settled else ""

    def _points_to_a_reminder(self, which: str, on: str, act: str) -> bool:
        if not (which or on) or is_pronoun(which):
            last = self.context.last
            return act != "reminders" and bool(self.is_chained or of_kind([*last.read, *last.changed], Reminder))
        found, is_sure = finding.search(self.context, which, on)
        return bool(found and is_sure)

    def _add(self, items: str, name: str, names_a_list: bool = True) -> Call | None:
        if not (name or names_a_list or self._handled_items or lists.open_items(self.context.memory)):
            return None
        if (not items or is_pronoun(items)) and not self.is_chained:
            items = " ".join(self.context.material) or items
            if items and is_pronoun(items) and self.aside:
                if name != NOTES:  # as in "We are out of string. Put it on the list."
                    return call_of("add", items=self._thing_in(self.aside) or items, list=name)
                items = self.aside
        return call_of("add", items=items, list=name)

    def _todo(self, clause: Clause) -> Call | None:
        """A task goes to the to-do list, unless another list is named."""
        named = self.context.read_as(clause.text, "add")
        is_for_another = named["list"] and named["noun"] and named["items"] == clause["items"]
        return self._add(clause["items"], named["list"] if is_for_another else lists.TODO)

    def _thing_in(self, aside: str) -> str:
        clause = self.context.read_as(aside, "add")
        return clause["items"] or clause.loose_words

    def _on_a_list(self, clause: Clause) -> Call | None:
        context, name, items = self.context, clause["list"], clause["items"]
        is_kept = bool(lists.known_as(context.memory, name) if name else lists.list_names(context.memory))
        if clause.act == "tick" and not (is_kept and (name or clause["noun"])):
            is_meant = self._is_on_a_list(items) or (is_kept and bool(self._handled_items))
        elif clause.act == "read":
            is_meant = is_kept or not self._memory_tells_of(clause.text)
        else:
            is_meant = is_kept and bool(name or clause["noun"] or self._handled_items)
        is_meant = is_meant or (clause.act != "read" and bool(name and clause["noun"]))
        return call_of(clause.act, items=items or clause["all"], list=name, name=clause["name"]) if is_meant else None

    def _is_on_a_list(self, items: str) -> bool:
        try:
            return any(found for _, found in lists.matches(self.context, items, ""))
        except Refusal:
            return False

    def _memory_tells_of(self, question: str) -> bool:
        """Whether a list that no tool keeps, such as a bucket list, was spoken of."""
        if not (search := self.context.search):
            return False
        hits = search.find(search.query(question, self.context.message.at.date(), ()), 3)
        told = (hit for hit in hits if getattr(hit.record, "role", "user") == "user" and hit.record.text != question)
        return any((hit.relevance or -1) > ANSWERING and not self.context.parser.is_a_request(hit.text) for hit in told)

    def _calculate(self, clause: Clause) -> PlannedCall | None:
        """The model writes a sum that is told in words, if it was ordered. Otherwise that is a question for chat."""
        tagged, words = clause["sum"], clause.text.rstrip(" .!?=").split()
        # The tagger may have missed the first words of the sum, but can never have it start later than it does.
        ends = (" ".join(words[start:]) for start in range(len(words)) if tagged in " ".join(words[start:]))
        for each in (tagged, *reversed(list(ends))):
            if each and is_a_sum(each, self.context, self.is_chained):
                return PlannedCall("calculate", call_of("calculate", sum=each), clause.text)
        is_ordered = holds_any(clause.wording, "orders_a_sum")
        numbers = sum(any(map(str.isdigit, word)) for word in words)
        return PlannedCall("calculate", None, clause.text) if numbers > 1 and is_ordered else None

    @property
    def _handled_items(self) -> Sequence[Note]:
        return of_kind([*self.context.last.read, *self.context.last.changed], Note)


def _pronoun_in(clause: Clause) -> str:
    return next(filter(is_pronoun, (clause.text[w.start : w.end] for w in clause.words if w.role == NO_ROLE)), "")
