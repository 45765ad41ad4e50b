"""Runs a tool request as a turn of the conversation, and stores its reply and the experience that it leaves."""

from collections.abc import Iterator, Mapping, Sequence
from threading import Event

from assistant.base.clock import now
from assistant.chat.events import Answered, ChatEvent
from assistant.chat.history import History
from assistant.chat.tool_runner import ToolRunner, as_lines
from assistant.chat.turn import ChatTurn, audience_of
from assistant.inference.runtime import Runtime
from assistant.learning.feedback import case_id
from assistant.learning.guide import Guide
from assistant.memory.privacy import Audience
from assistant.memory.store import Memory
from assistant.reading.reading import ToolRequest
from assistant.tools.calls import Call
from assistant.tools.registry import may_change_something
from assistant.tools.servers.steps import has_called_a_server
from storage.records import Experience, Message, Note, Reminder, place_of


class ToolTurns:
    def __init__(self, memory: Memory, runtime: Runtime, guides: Mapping[Audience, Guide], history: History) -> None:
        self._history = history
        self._memory = memory
        self._runtime = runtime
        self._guides = guides

    def run(self, request: ToolRequest, turn: ChatTurn, stop: Event) -> Iterator[ChatEvent]:
        """Runs the request. What was done is stored with the reply, even if the caller stops reading the events."""
        question = turn.question
        guide = self._guides[audience_of(question, self._runtime.settings)] if question.use_memory else None
        runner = ToolRunner(request, self._memory, guide, self._runtime, question.save, stop)
        try:
            yield from runner.run()
        finally:
            # The next message may point to these. After a question, they are what the user chooses from.
            at_hand = runner.options if runner.awaits else runner.handled
            kept = [record.id for record in at_hand if isinstance(record, Note | Reminder) and not place_of(record)]
            drawn_on = (record.id for record in (*runner.handled, *runner.quoted, *runner.guidance.advice))
            reply = turn.reply(
                runner.text,
                sources=tuple(dict.fromkeys(id_ for id_ in drawn_on if id_ not in kept)),
                context=tuple(dict.fromkeys([*kept, *request.context.basis])),
                calls=tuple(map(str, runner.calls)),
                awaits=runner.awaits,
                undo=tuple(runner.undo.values()),
            )
            self._history.add_reply(
                reply,
                question,
                [] if stop.is_set() or not reply.text or runner.options else [_experience_of(request, runner, reply)],
            )
        yield Answered(reply, stop.is_set(), ())


def may_have_made_changes(reply: Message) -> bool:
    return has_called_a_server(reply) or may_change_something(reply.calls)


def _experience_of(request: ToolRequest, runner: ToolRunner, reply: Message) -> Experience:
    """Returns the case that a tool request leaves. One refused call makes a failure, even if a later call succeeded."""
    # A follow-up such as "at five" is no example of how to read a whole request.
    is_an_example = runner.succeeded and not request.follows_up and not _holds_a_guessed_sum(request, runner.done)
    return Experience(
        id=case_id(reply),
        text=request.text,
        at=now(),
        sources=(request.context.message.id, reply.id),
        environment=request.environment,
        judge="tool",
        outcome="success" if runner.succeeded and not runner.refusal else "failure",
        attempt=as_lines(runner.calls),
        answer=as_lines(runner.done) if is_an_example else None,
        feedback=runner.refusal,
    )


def _holds_a_guessed_sum(request: ToolRequest, done: Sequence[Call]) -> bool:
    """Whether the model, and not a rule, wrote one of the sums.

    Such a case is no example: a wrong sum runs as well as the right sum, and the model would go on copying it.
    """
    read_by_rule = {step.call for step in request.steps}
    return any(call.tool == "calculate" and call not in read_by_rule for call in done)
