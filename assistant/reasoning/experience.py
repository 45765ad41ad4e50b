"""Keeps each plan as a case, and recalls those that are known to be good for a like question."""

from dataclasses import dataclass
from typing import cast

from assistant.base.clock import now
from assistant.language.operations import Operation
from assistant.learning.cases import PLANS
from assistant.learning.feedback import case_id
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.reasoning.plan import Plan
from models.encoders import Embedder
from storage.records import Experience, Message

# On the embedder's scale, where paraphrases lie at 1.
LEAST_CLOSENESS, MOST_RECALLED = 0.8, 2


def case_of(reply: Message, question: str, plan: Plan, is_whole: bool) -> Experience:
    """Returns the case for a reply. A plan that was carried out in full has no outcome until the user rates it."""
    return Experience(
        id=case_id(reply),
        text=question,
        at=now(),
        sources=(reply.parent or "", reply.id),
        environment=PLANS,
        judge="tool",
        outcome=None if is_whole else "failure",
        attempt=str(plan),
    )


def plan_in(case: Experience) -> Plan:
    operation, *parts = (case.attempt or "").split("\n")
    return Plan(cast(Operation, operation), tuple(parts))


@dataclass(frozen=True)
class GoodPlans:
    memory: Memory
    embedder: Embedder
    audience: Audience

    def like(self, question: str, operation: Operation) -> list[Experience]:
        """Returns the cases of that operation whose questions are closest, the closest last."""
        stored = self.audience.allowed(self.memory.all(Experience), self.memory)
        good = [case for case in stored if case.environment == PLANS and case.outcome == "success"]
        if not (good := [case for case in good if plan_in(case).operation == operation]):
            return []
        vector = self.embedder.passages([question])[0]
        closeness = {case: self.embedder.closeness(float(self.memory.vector_of(case) @ vector)) for case in good}
        near = (case for case in good if closeness[case] >= LEAST_CLOSENESS)
        return sorted(near, key=closeness.__getitem__)[-MOST_RECALLED:]
