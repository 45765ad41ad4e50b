"""The slow way to an answer: plans a question in parts, and has those solved."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event
from typing import get_args

from msgspec.structs import replace as revised

from assistant.answers.briefer import Briefer
from assistant.chat.assembly import Budget, append_message
from assistant.chat.turn import ChatTurn
from assistant.chat.window import Window
from assistant.chat.writer import Writer
from assistant.inference.runtime import Runtime
from assistant.language.cues import names
from assistant.language.locale import ENGLISH
from assistant.language.operations import InSteps, Operation
from assistant.language.terms import terms
from assistant.reasoning.clues import ClueFinder
from assistant.reasoning.experience import GoodPlans, case_of, plan_in
from assistant.reasoning.follow_ups import FollowUp
from assistant.reasoning.plan import Plan
from assistant.reasoning.planner import is_planned, plan_for
from assistant.reasoning.solver import Solver, Solving
from assistant.reasoning.working import Solution
from assistant.recall.query import Query
from models.errors import Cancelled
from models.lanes import Lane, Priority
from models.progress import Progress
from storage.records import Experience, Message

PARTS_LANE = Lane("chat in parts", Priority.CHAT)


@dataclass
class Reasoner:
    turn: ChatTurn
    briefer: Briefer
    good_plans: GoodPlans
    runtime: Runtime
    stop: Event
    drawn_on: list[str] = field(default_factory=list)  # the ids of what shaped the reply, beside what it cites
    _tried: tuple[str, Plan, bool] | None = None

    def solve(self, query: Query, operation: Operation) -> Solving:
        """Returns the solution, or None if nothing is known or the user stopped it."""
        question = query.text
        with suppress(Cancelled):
            yield Progress("Planning")
            recalled = self.good_plans.like(question, operation)
            self.drawn_on += (case.id for case in recalled)
            worked = [(case.text, plan_in(case)) for case in recalled]
            plan = plan_for(question, operation, self.runtime.chat_model, self.stop, worked)
            solution = yield from self._solver(query).solve(plan)
            if is_planned(operation):
                self._tried = question, plan, bool(solution and solution.is_whole)
            return solution
        return None

    def follow_up(self, query: Query, operation: Operation) -> Solving:
        """Returns the sum or the day that follows from a few remarks, if the question asks for one."""
        with suppress(Cancelled):
            if self.turn.reading.locale == ENGLISH:
                return (yield from FollowUp(query, operation, self._clues(query), self.stop).solve())
        return None

    def cases_for(self, reply: Message) -> list[Experience]:
        return [case_of(reply, *self._tried)] if self._tried else []

    def _solver(self, query: Query) -> Solver:
        return Solver(query, self.turn.reading.locale, self._clues(query), self._answer_simply, self.stop)

    def _clues(self, query: Query) -> ClueFinder:
        turn = self.turn
        return ClueFinder(self.briefer, self.runtime, turn.message, turn.earlier, query.of_a_reply, self.drawn_on)

    def _solve_part(self, part: Query, operation: Operation) -> Solving:
        """A part may be a total or a span, but it has no halves or chain of its own, which bounds the steps."""
        operation = "simple" if operation in get_args(InSteps) else operation
        plan = plan_for(part.text, operation, self.runtime.chat_model, self.stop)
        solution = yield from self._solver(part).solve(plan)
        return solution and replace(solution, result=f"{part.text} {solution.result}.", working=())

    def _answer_simply(self, part: str, brief: bool) -> Solution | None:
        """Answers one part by the quick path, in a window of its own."""
        turn, budget = self.turn, Budget.of(self.runtime.chat_model.profile)
        message, question = (
            revised(turn.message, text=part, pasted=()),
            revised(turn.question, brief=brief, think=False, instructions=""),
        )
        briefing = self.briefer.brief(message, turn.earlier, (), "fact")
        briefing = replace(briefing, profile=(), locale=turn.reading.locale)
        briefing, _ = append_message(window := Window([]), message, question, briefing, self.runtime, budget)
        self.drawn_on += briefing.drawn_on
        writer = Writer(self.runtime, question, turn.reading, briefing, self.stop, self._solve_part, PARTS_LANE)
        list(writer.write(window.turns(), budget.reply))
        if self.stop.is_set():
            raise Cancelled
        if not writer.has_answered:
            return None
        named = [name for name in names(f"- {writer.text}") if name.lower() not in part.lower() and terms(name)]
        name = (
            briefing.hint if briefing.hint and briefing.hint in writer.text else next(iter(named), writer.text * brief)
        )
        return Solution(writer.text, cited=writer.cited(), name=name.rstrip("."))
