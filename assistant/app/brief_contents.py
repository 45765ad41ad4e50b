"""What a brief holds."""

from datetime import date

from msgspec import Struct

from assistant.memory.conversations import Conversation
from assistant.sleep.journal import JournalLine
from assistant.tools.agenda_entry import AgendaEntry
from storage.records import Fact, Note


class Brief(Struct, frozen=True):
    day: date
    agenda: list[AgendaEntry]  # of today and tomorrow
    birthdays: list[AgendaEntry]  # of the week
    todos: list[Note]
    learnt: list[Fact]
    unread: list[Conversation]  # the answers to scheduled prompts
    question: JournalLine | None

    @property
    def is_empty(self) -> bool:
        return not any((self.agenda, self.birthdays, self.todos, self.learnt, self.unread, self.question))
