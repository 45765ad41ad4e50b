"""Turns a clause about reminders or the agenda into a call."""

import re
from dataclasses import dataclass

from assistant.language.clause import NO_ROLE, Clause
from assistant.language.terms import terms
from assistant.language.times.dates import is_past
from assistant.language.times.spans import period_ahead, time_in
from assistant.language.voice import is_pronoun
from assistant.reading.acts import SURE
from assistant.reading.days_meant import with_the_day_meant
from assistant.reading.time_words import with_whole_time
from assistant.tools import finding
from assistant.tools.calls import Call, ToolContext
from assistant.tools.matching import fitting
from assistant.tools.registry import call_of
from storage.records import Message, Reminder, of_kind

GETTING_UP = range(4, 10)
LONGEST_SUBJECT = 120
LEAST_CLOSENESS, POSSIBLY_A_SUBJECT = 0.55, 0.3


@dataclass(frozen=True)
class ReminderCalls:
    context: ToolContext
    aside: str  # what was said just before the clause, to which "it" may point
    is_chained: bool  # whether another step comes first

    def agenda(self, clause: Clause) -> Call | None:
        """A question about habits ("on Wednesdays"), or about some matter and no time, is for memory to answer."""
        now, zone, locale = self.context.message.at, self.context.zone, self.context.locale
        when = with_whole_time(clause, lambda when: bool(period_ahead(when, now, zone, locale)))["when"]
        moment = None if period_ahead(when, now, zone, locale) else self.context.moment(when)
        is_for_memory = (moment and moment.repeat) or (not when and clause.loose_words)
        return None if is_for_memory else call_of("agenda", when=when)

    def remind(self, clause: Clause) -> Call | None:
        clause = with_whole_time(clause, lambda words: bool(self.context.moment(words)), self._names_day_and_hour)
        when = clause["when"] if self.aside else with_the_day_meant(clause, self.context)
        what, when = self._with_its_end(clause["what"], when)
        if not what and when != clause["when"] and self.context.basis:  # the message that gave the day says what for
            what = next((said.text for said in self._basis if said.role == "user"), "")
        if clause.act == "timer":
            what = what or self.context.say("timer")
        elif clause.act == "alarm":
            early = self.context.moment(f"{when} in the morning")
            if early and not what and early.due.hour in GETTING_UP and early != self.context.moment(when):
                when += " in the morning" * any(map(str.isdigit, when))
            what = what or self.context.say("wake up")
        elif not (clause["noun"] or when):
            return call_of("remind", what=what, when=self._time_in(what, clause)) if what else None
        elif (not what or is_pronoun(what)) and not self.is_chained:
            what, when = self._told_before(what or clause.loose_words * (not self.aside), when)
        elif not when:
            when = self._time_in(what, clause)
        return call_of("remind", what=what, when=when)

    def _time_in(self, what: str, clause: Clause) -> str:
        """As in "remind me that the fair is on Sunday"."""
        found = time_in(what, self.context.message.at, self.context.zone, clause.locale)
        return found[0] if found else ""

    def schedule(self, clause: Clause) -> Call | None:
        """Without a time, the request is one for now."""
        clause = with_whole_time(clause, lambda words: bool(self.context.moment(words)), self._names_day_and_hour)
        is_whole = clause["what"] and clause["when"]
        return call_of("schedule", what=clause["what"], when=clause["when"]) if is_whole else None

    @property
    def _basis(self) -> list[Message]:
        told = of_kind(filter(None, map(self.context.memory.get, self.context.basis)), Message)
        return [said for said in told if len(said.text) <= LONGEST_SUBJECT and not said.pasted]

    def _names_day_and_hour(self, words: str) -> bool:
        moment = self.context.moment(words)
        return bool(moment and moment.names_the_day and moment.names_the_hour)

    def _with_its_end(self, what: str, when: str) -> tuple[str, str]:
        """Gives a repeat the end that stands after its subject: "daily to air the shed until Friday"."""
        words, moment = what.split(), self.context.moment(when)
        for start in range(1, len(words)) if moment and moment.repeat else ():
            ended = self.context.moment(longer := " ".join([when, *words[start:]]))
            if ended and ended.repeat and ended.repeat.until:
                return " ".join(words[:start]), longer
        return what, when

    def _told_before(self, what: str, when: str) -> tuple[str, str]:
        """Fills in "remind me the day before" from the material, or from what was said just before it."""
        if self.context.material or not self.aside:
            return " ".join(self.context.material) or what, when
        told = self.context.read_as(self.aside, "plan")["when"]
        own, its = self.context.moment(when), self.context.moment(told)
        if its and not when:
            when = told
        elif its and not (own and own.names_the_day and not self._is_a_lead(when)):
            when = f"{when} {told}" if self.context.moment(f"{when} {told}") else when
        return self.aside.rstrip(".!"), when

    def _is_a_lead(self, when: str) -> bool:
        """Whether `when` is reckoned from another time, as "an hour before" is."""
        later = self.context.message.at.replace(year=self.context.message.at.year + 4)
        moment = self.context.moment(when, later)
        return bool(moment and moment.due < later and moment.due.year >= later.year - 1)

    def on_reminders(self, clause: Clause) -> Call | None:
        if clause.act in ("move", "snooze"):
            clause = with_whole_time(clause, lambda words: bool(self.context.moment(words)))
        which, on = clause["which"], clause["on"]
        if not which:
            which = self._subject_missed(clause)
            on = "" if which and set(terms(on)) <= set(terms(which)) else on  # "lunch" is a time and a subject
        if which and not finding.search(self.context, which).records and (prompt := self._prompt_like(which)):
            which, on, self.context.asks_first = prompt.text, "", True
        if not (clause["noun"] or clause.act == "snooze" or self._points_to_a_reminder(which, on, clause)):
            return None
        when = clause["when"]
        if clause.act == "move" and on and not when and not finding.search(self.context, "", on).records:
            when, on = on, ""  # no reminder is due then, so that is the new time
        if clause.act != "reminders":
            which = f"{finding.ALL} {which}".strip() if clause["all"] else which or "it" * (not on)
        return call_of(clause.act, which=which, on=on, when=when, what=clause["what"])

    def _prompt_like(self, words: str) -> Reminder | None:
        """People call a scheduled prompt by what it gives: "the summary" is "sum up my week"."""
        prompts = [each for each in finding.upcoming(self.context.memory) if each.is_prompt]
        if not (prompts and self.context.search):
            return None
        embedder = self.context.search.runtime.embedder
        similarities = embedder.passages([each.text for each in prompts]) @ embedder.query(words)
        is_close = embedder.closeness(float(similarities.max())) >= LEAST_CLOSENESS
        return prompts[int(similarities.argmax())] if is_close else None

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
        unmarked = (word for word in clause.words if word.role == NO_ROLE)
        doubtful = (clause.text[w.start : w.end] for w in unmarked if w.chances["which"] >= POSSIBLY_A_SUBJECT)
        loose = clause.loose_words or " ".join(doubtful)
        fits = loose and fitting(loose, finding.upcoming(self.context.memory)).records
        is_settled = clause["on"] or clause["all"] or clause.act in ("reminders", "snooze") or self.context.last.changed
        return loose if fits or not is_settled else ""

    def _may_move_one(self, clause: Clause) -> bool:
        """Whether "move that to Friday" is a sure order, with reminders that it could mean. The tool asks first."""
        context = self.context
        is_an_order = clause.act == "move" and clause["when"] and not is_past(clause.text)
        is_meant = is_an_order and context.parser.acts(clause.text)["move"] >= SURE and finding.upcoming(context.memory)
        context.asks_first |= bool(is_meant)
        return bool(is_meant)

    def _points_to_a_reminder(self, which: str, on: str, clause: Clause) -> bool:
        """A reminder that fits only in part will do if the request is a sure one, since the tool then asks first."""
        if not (which or on) or is_pronoun(which):
            last = self.context.last
            if self.is_chained or of_kind([*last.read, *last.changed], Reminder):
                return clause.act != "reminders"
            return self._may_move_one(clause)
        found, is_sure = finding.search(self.context, which, on)
        is_a_sure_change = clause.act != "reminders" and self.context.parser.acts(clause.text)[clause.act] >= SURE
        return bool(found and (is_sure or is_a_sure_change))
