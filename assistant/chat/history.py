"""The messages of each conversation: in the vault or, for a private conversation, in RAM alone."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec.structs import replace

from assistant.chat.events import Question
from assistant.memory.extraction import withdrawn
from assistant.memory.store import Memory
from storage.records import Experience, Message


class History:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._private: dict[str, list[Message]] = {}
        self._openings: dict[str, Sequence[Message]] = {}

    def of(self, conversation: str) -> list[Message]:
        return [*self._openings.get(conversation, ()), *self.kept(conversation)]

    def kept(self, conversation: str) -> list[Message]:
        return [*self._memory.conversation(conversation), *self._private.get(conversation, [])]

    def open_with(self, conversation: str, messages: Sequence[Message]) -> None:
        """Puts turns that a client had elsewhere before a conversation. They are shown, and never stored."""
        self._openings[conversation] = messages

    def has(self, record_id: str | None, question: Question) -> bool:
        """Whether a reply to `question` can rest on a record: one that is stored, or in its private conversation."""
        private = [] if question.save else self._private.get(question.conversation or "", [])
        return bool(self._memory.get(record_id)) or any(message.id == record_id for message in private)

    def add_message(self, message: Message, question: Question, earlier: Sequence[Message]) -> None:
        """Keeps the user's message. If it edits an older message, the older message's facts are withdrawn."""
        if question.redo and (private := self._private.get(message.conversation)):
            self._private[message.conversation] = [old for old in private if old in earlier]
        if not question.save:
            with self._memory.snapshot():
                self._hold(message, question)
            return
        with self._memory.transaction() as transaction:
            new = [] if question.redo == "retry" else [message]
            left = [replace(said, replaced_in=message.id) for said in self._turns_after(question)]
            replaced = {*(said.replaces for said in new if said.replaces), *(said.id for said in left)}
            past, reread = withdrawn(self._memory, replaced, message.at)
            transaction.save([*new, *left, *past], reread)

    def add_reply(self, reply: Message, question: Question, experiences: Sequence[Experience] = ()) -> None:
        """Keeps a reply, unless something that it drew on was forgotten while it was being written."""
        opening = {said.id for said in self._openings.get(reply.conversation, ())}
        sources, context = (tuple(id_ for id_ in ids if id_ not in opening) for ids in (reply.sources, reply.context))
        reply = replace(reply, sources=sources, context=context)
        with self._memory.transaction() as transaction:
            if reply.text and all(self.has(id_, question) for id_ in (reply.parent, *reply.sources, *reply.context)):
                if question.save:
                    transaction.save([reply, *experiences])
                else:
                    self._hold(reply, question)

    def begin_private(self, conversation: str) -> None:
        """Registers a private conversation of which the model has read a draft, even if no message was sent yet."""
        self._private.setdefault(conversation, [])

    def drop_private(self, conversation: str) -> bool:
        """Drops a private conversation, and returns whether one of that name existed."""
        self._openings.pop(conversation, None)
        return self._private.pop(conversation, None) is not None

    def drop_private_replies(self) -> None:
        """Drops the assistant's replies from every private conversation."""
        with self._memory.snapshot():
            self._openings = {}
            for held in self._private.copy().values():
                held[:] = [said for said in held if said.role == "user"]

    def clear(self) -> None:
        self._private, self._openings = {}, {}

    def _turns_after(self, question: Question) -> list[Message]:
        """Returns the same front end's stored turns that follow the one which `question` redoes."""
        said = self._memory.conversation(question.conversation or "") if question.redone else []
        from_it = list(dropwhile(lambda each: each.id != question.redone, said))
        later = dropwhile(lambda each: each.role == "assistant", from_it[1:])
        return [each for each in later if each.origin.client == question.client]

    def _hold(self, message: Message, question: Question) -> None:
        if question.conversation:
            held = self._private.setdefault(question.conversation, [])
            held[:] = [*(said for said in held if said.id != message.id), message]
