"""Turns the user's verdict on a reply into a case. A reply that gets no verdict teaches nothing."""

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.language.material import without_orders
from assistant.language.reader import Reader
from assistant.language.statements import material_in
from assistant.learning.cases import LONGEST_TASK, PLANS
from assistant.learning.corrections import answer_in, is_correction
from assistant.learning.guide import Guide
from assistant.memory.store import Memory
from assistant.tools.registry import is_for_a_server, is_for_tools
from storage.records import Experience, Lesson, Message, Template, digest, new_id

CHAT_PREFIX = "chat:"


def case_id(reply: Message) -> str:
    return digest(["experience", reply.id])


class Feedback:
    def __init__(self, memory: Memory, guide: Guide, reader: Reader) -> None:
        self._memory = memory
        self._guide = guide
        self._reader = reader

    def rate(self, reply_id: str, good: bool) -> Experience:
        """Stores the user's rating of a reply in the reply's case, and returns the case."""
        reply = self._memory.get(reply_id)
        if not isinstance(reply, Message) or not (case := self._case_of(reply)):
            raise InputError("Only a stored reply can be rated, and a private conversation stores nothing.")
        if not (stored := self._store(self._rated(case, reply, good), reply)):
            raise InputError("That reply has been replaced or forgotten, so the rating was not stored.")
        return stored

    @staticmethod
    def _rated(case: Experience, reply: Message, good: bool) -> Experience:
        given = "\n".join(reply.calls) or reply.text[:LONGEST_TASK]
        if case.environment == PLANS:
            is_its_reply = case.id == case_id(reply)
            return replace(case, judge="user", outcome="success" if good and is_its_reply else "failure")
        if is_for_a_server(case.environment):  # its answer holds the results too, which the reply does not keep
            outcome = case.outcome if good else "failure"
            return replace(case, judge="user", outcome=outcome, answer=case.answer if good else None)
        if case.id != case_id(reply):  # a second try does not undo the first try's failure
            stands = case.answer if case.answer != given else None
            return replace(case, answer=given if good else stands)
        if case.judge == "tool" and case.outcome == "failure":
            return replace(case, judge="user")
        if good:
            return replace(case, judge="user", outcome="success", answer=given, feedback=None)
        stands = case.answer if case.feedback else None
        return replace(case, judge="user", outcome="failure", answer=stands)

    def finds_fault(self, reply: Message, message: Message) -> bool:
        return is_correction(message, reply, self._reader)

    def correct(self, reply: Message, correction: Message) -> Experience | None:
        """Stores the reply's case as a failure, with the correction and any right answer that the correction gives.

        Returns None, and stores nothing, if the message turns out to find no fault.
        """
        if not self.finds_fault(reply, correction) or not (case := self._case_of(reply)):
            return None
        feedback, environment = self._harmless(correction), self._guide.environments().get(case.environment)
        known = {each.answer for each in environment.cases if each.answer} if environment else set()
        has_no_answer = is_for_tools(case.environment) or case.environment == PLANS
        answer = None if has_no_answer else answer_in(feedback, known)
        corrected = replace(case, judge="user", outcome="failure", feedback=feedback, answer=answer)
        return self._store(corrected, reply, correction)

    def _case_of(self, reply: Message) -> Experience | None:
        """Returns the stored or new case for a reply, or None if `reply` answers no stored message.

        A reply to a correction is another try at the task that was corrected, and so shares that task's case.
        """
        asked = self._memory.get(reply.parent)
        if reply.role != "assistant" or not isinstance(asked, Message):
            return None
        if isinstance(known := self._memory.get(case_id(reply)), Experience):
            return known
        if tried := next((case for case in self._memory.all(Experience) if asked.id in case.sources[2:]), None):
            return tried
        task = self._harmless(asked)
        return Experience(
            id=case_id(reply),
            text=task or asked.own_words[:LONGEST_TASK] or "…",
            at=now(),
            sources=(asked.id, reply.id),
            environment=self._environment_of(task, reply),
            judge="user",
            attempt=reply.text[:LONGEST_TASK],
        )

    def _environment_of(self, task: str, reply: Message) -> str:
        """Returns the name of the task's environment.

        A new environment gets a name that tells nothing, since the name may outlive the case.
        """
        for record in map(self._memory.get, reply.sources):
            if isinstance(record, Experience | Template | Lesson):
                return record.environment
        inferred = self._guide.environment_of(task)
        return inferred.name if inferred else CHAT_PREFIX + new_id()[:6]

    def _harmless(self, message: Message) -> str:
        """Returns the message's text, clipped, and without any orders to an assistant that its material holds."""
        text = message.text[:LONGEST_TASK]
        material = [piece[:LONGEST_TASK] for piece in material_in(message)]
        return without_orders(text, self._reader, material)[0].strip()

    def _store(self, case: Experience, *basis: Message) -> Experience | None:
        """Stores and returns the case. Returns None if a message of `basis` was replaced or forgotten meanwhile."""
        sources = tuple(dict.fromkeys([*case.sources, *(message.id for message in basis)]))
        case = replace(case, at=now(), sources=sources, digested=False, working=None)
        return case if self._memory.save_derived([case], basis) else None
