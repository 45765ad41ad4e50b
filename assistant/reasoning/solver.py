"""Carries out a plan: gathers each part's evidence, has code reckon with it, and says what stays unknown."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import get_args

from assistant.language.follow_ups import with_the_person
from assistant.language.locale import ENGLISH, Locale
from assistant.language.operations import Operation, WithAmounts, WithDays
from assistant.language.quantities import Quantity, kind_of
from assistant.language.questions import asks_how_long, has_a_question_word
from assistant.language.tense import is_about_the_past
from assistant.reasoning import amounts, counting, days, instances, lasting, lookup, rates, reckon
from assistant.reasoning.clues import ClueFinder
from assistant.reasoning.options import option_named, the_whole
from assistant.reasoning.pieces import Piece
from assistant.reasoning.plan import FIRST_ANSWER, Plan
from assistant.reasoning.supervisor import Part, parts_of
from assistant.reasoning.working import Solution, in_part, not_known, solved
from assistant.recall.query import Query
from models.errors import Cancelled
from models.progress import Progress

Solving = Generator[Progress, None, Solution | None]


@dataclass(frozen=True)
class Solver:
    query: Query  # of the whole question
    locale: Locale
    clues: ClueFinder
    answer_simply: Callable[[str, bool], Solution | None]  # the quick path, for a part and whether to be brief
    stop: Event

    @property
    def question(self) -> str:
        return self.query.text

    def solve(self, plan: Plan) -> Solving:
        """Returns the solution, which may be partial, or None if no part is known. Raises Cancelled once stopped."""
        solution = yield from self._by_operation(plan)
        return solution or (self._how_long() if plan.operation in ("simple", "total", "count", "between") else None)

    def _how_long(self) -> Solution | None:
        unit = reckon.unit_asked(self.question, self.locale)
        if not (kind_of(unit) == "time" if unit else asks_how_long(self.question)):
            return None
        pieces = lasting.start_and_end(Part(replace(self.query, of_the_past=True)), self.clues)
        return solved(self._span(pieces), pieces, self.locale) if pieces else None

    def _by_operation(self, plan: Plan) -> Solving:
        if plan.operation == "count" and reckon.unit_asked(self.question, self.locale):  # hours are added, not counted
            plan = Plan("total", plan.parts)
        if plan.operation == "total" and len(plan.parts) == 1 and rates.asks_for_one(self.question):
            return (yield from self._look_up()) or (yield from self._with_amounts(plan))
        if plan.operation in get_args(WithAmounts):
            return (yield from self._with_amounts(plan))
        if plan.operation in get_args(WithDays):
            return (yield from self._with_days(plan))
        if plan.operation == "simple":
            return (yield from self._look_up())
        return (yield from self._count() if plan.operation == "count" else self._in_steps(plan))

    def _look_up(self) -> Solving:
        yield self._step(self.question)
        part = Part(replace(self.query, of_the_past=True))
        if part.query.of_a_reply or is_about_the_past(self.question) or part.query.order:
            return None
        clues = self.clues.find(part.query, standing=True)
        if rate := rates.for_the_time_asked(part, clues):
            return solved(reckon.spell(rate[0], self.locale), [rate[1]], self.locale)
        piece = lookup.looked_up(part, clues, self.clues.runtime.finder)
        return replace(solved(piece.name, [piece], self.locale), name=piece.name) if piece else None

    def _with_amounts(self, plan: Plan) -> Solving:
        parts, found = parts_of(plan, self.clues), list[list[amounts.Candidate]]()
        adds_up = plan.operation in ("total", "average")
        for part in parts:
            yield self._step(part.text)
            clues = self.clues.find(part.query, lambda clue: bool(clue.amounts), every=adds_up)
            if not any(map(part.is_met_by, clues)) and not adds_up:
                clues = self.clues.find(part.query, lambda clue: bool(clue.amounts), every=True)
            found.append(amounts.candidates(part, list(filter(part.is_met_by, clues)), self.clues.runtime.finder))
        if not adds_up and len(found) == 2:
            found = amounts.from_one_sentence(parts, found, self.clues.runtime.finder)
        unit = reckon.unit_asked(self.question, self.locale)
        kind = amounts.kind_in_common(found, kind_of(unit) if unit else None)
        found = [[each for each in some if each.is_of(kind)] for some in found]
        has_own_periods = len(parts) > 1 and any(part.query.period for part in parts)
        period = None if has_own_periods else self.query.period
        chosen = [
            instances.every_amount(part, some, period or part.query.period)
            if adds_up
            else [each.piece for each in some[:1]]
            for part, some in zip(parts, amounts.shared_out(found), strict=True)
        ]
        pieces = [piece for some in chosen for piece in some]
        if not pieces or (len(parts) == 1 and not adds_up):
            return None
        if not adds_up and pieces[1:] and instances.is_retold(pieces[0], pieces[1]):
            return None
        if unknown := [part.text for part, some in zip(parts, chosen, strict=True) if not some]:
            return in_part(unknown, pieces, self.locale)
        if len(pieces) >= instances.MOST:
            return solved(
                self.locale.say("I don't know the result, as there is too much to add up."), pieces, self.locale, False
            )
        if not (values := reckon.in_one_unit([piece.amount for piece in pieces if piece.amount], unit)):
            return solved(self.locale.say("I don't know the result, as the units differ."), pieces, self.locale, False)
        result = self._result(plan.operation, parts, values)
        return solved(result, pieces, self.locale) if result else None

    def _result(self, operation: Operation, parts: Sequence[Part], values: Sequence[Quantity]) -> str | None:
        match operation:
            case "more" | "less" if values[0].value == values[1].value:
                return self.locale.say("They are the same.")
            case "more" | "less":
                is_the_first = (values[0].value > values[1].value) == (operation == "more")
                return option_named(self.question, parts[not is_the_first])
            case "difference":
                return reckon.spell(reckon.difference(*values[:2]), self.locale)
            case "change":
                percentage = reckon.share(reckon.difference(*values[:2]), values[0])
                if not percentage:
                    return None
                spelt, say = reckon.spell(percentage, self.locale), self.locale.say
                return say("{} more", spelt) if values[1].value > values[0].value else say("{} less", spelt)
            case "share":
                whole, by_size = the_whole(self.question, parts), sorted(values[:2], key=lambda each: each.value)
                percentage = reckon.share(*(by_size if whole is None else (values[not whole], values[whole])))
                return reckon.spell(percentage, self.locale) if percentage else None
        return reckon.spell(reckon.total(values) if operation == "total" else reckon.average(values), self.locale)

    def _with_days(self, plan: Plan) -> Solving:
        parts, found = parts_of(plan, self.clues), list[Piece | None]()
        if plan.operation in ("first", "last") and not all(part.names_an_option for part in parts):
            return None
        for part in parts:
            yield self._step(part.text)
            piece = days.day_for(part, self.clues.find(part.query, every=bool(part.query.order)))
            found.append(piece or days.day_for(part, self.clues.find(part.query, every=True)))
        found = days.each_its_own(parts, found)
        pieces = [piece for piece in found if piece]
        if not pieces or (len(parts) == 1) != (plan.operation == "since"):
            return None
        if unknown := [part.text for part, piece in zip(parts, found, strict=True) if not piece]:
            return in_part(unknown, pieces, self.locale)
        if plan.operation in ("since", "between"):
            return solved(self._span(pieces[:2]), pieces, self.locale)
        in_order = sorted(zip(pieces, parts, strict=True), key=lambda pair: pair[0].when.day)
        pieces, names = [piece for piece, _ in in_order], [option_named(self.question, part) for _, part in in_order]
        nearest = pieces[-2:] if plan.operation == "last" else pieces[:2]
        if nearest[0].when.day == nearest[1].when.day:
            return solved(self.locale.say("I don't know which came first."), pieces, self.locale, is_whole=False)
        result = {"first": names[0], "last": names[-1]}.get(plan.operation) or " → ".join(names)
        return solved(result, pieces, self.locale)

    def _span(self, pieces: list[Piece]) -> str:
        today = self.clues.message.at.date()
        start, end = [*(piece.when.day for piece in pieces), today][:2]
        length, is_exact = reckon.span(start, end, reckon.unit_asked(self.question, self.locale))
        spelt = reckon.spell(length, self.locale)
        return spelt if is_exact and all(each.when.is_exact for each in pieces) else self.locale.say("about {}", spelt)

    def _count(self) -> Solving:
        yield self._step(self.question)
        part = Part(replace(self.query, of_the_past=True))
        count = counting.counted(part, self.clues.find(part.query, every=True), self.clues.runtime)
        number = reckon.spell(count.number, self.locale)
        result = number if count.is_sure else self.locale.say("I'm not sure of the full count, but I found {}.", number)
        return solved(result, count.pieces, self.locale, count.is_sure) if count.pieces else None

    def _in_steps(self, plan: Plan) -> Solving:
        if len(plan.parts) != 2 or (self.locale == ENGLISH and not all(map(has_a_question_word, plan.parts))):
            return None
        first, second = plan.parts
        yield self._step(first)
        opening = self.answer_simply(first, plan.operation == "chain")
        if opening and opening.name:
            second = second.replace(FIRST_ANSWER, opening.name)
            second = with_the_person(second, opening.name) if first.lower().startswith("who") else second
        elif FIRST_ANSWER in second or plan.operation == "chain":
            return None
        yield self._step(second)
        closing = self.answer_simply(second, False)
        known = [each for each in (opening, closing) if each]
        if not known:
            return None
        cited = [excerpt for each in known for excerpt in each.cited]
        said = [
            each.result if each else not_known([part], self.locale)
            for each, part in ((opening, first), (closing, second))
        ]
        if plan.operation == "chain" and opening:
            return Solution(said[1], [f"{first} {opening.result}"], cited, bool(closing))
        return Solution(" ".join(said), cited=cited, is_whole=len(known) == 2)

    def _step(self, part: str) -> Progress:
        if self.stop.is_set():
            raise Cancelled
        return Progress(f"Looking up “{part}”")
