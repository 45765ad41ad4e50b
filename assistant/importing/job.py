"""What the parts of one import share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from assistant.importing.files import SourceFile
from assistant.importing.intake import Intake
from assistant.importing.private_sources import PrivateSources
from assistant.importing.reports import ImportRequest, Tally
from assistant.memory.store import Memory
from storage.records import Message, Note

M = TypeVar("M", bound=Message | Note)


@dataclass(frozen=True)
class Job:
    memory: Memory
    request: ImportRequest
    path: str  # of what is imported, with links resolved
    intake: Intake
    marks: PrivateSources
    tally: Tally
    is_hidden: Callable[[str], bool]  # whether a label holds a forgotten name

    def is_private(self, file: SourceFile) -> bool:
        """Whether all that is new in `file` is private. A link in a private folder may lead out of that folder."""
        return self.request.private or any(map(self.marks.covering, (file.path, f"{self.path}/{file.name}")))

    def settle_conversation(self, name: str, in_private_file: bool) -> bool:
        """Puts or takes off the conversation's mark, and returns whether its new messages are private."""
        if self.request.not_private:
            self.marks.take_off("conversation", name)
        elif in_private_file:
            self.marks.put("conversation", name)
        return self.marks.has_conversation(name)

    def as_asked(self, known: M) -> M:
        """Returns a record that the vault has, with the mark put on or taken off if the request says so."""
        if not (self.request.private or self.request.not_private):
            return known
        return replace(known, private=self.request.private)
