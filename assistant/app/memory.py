"""Implements `Assistant.memory`: searching, browsing and correcting what is remembered."""

from collections.abc import Collection, Sequence
from datetime import datetime

from assistant.app import browsing
from assistant.app.browsing import Details, Filter, Person
from assistant.app.core import Core
from assistant.base.clock import now
from assistant.base.text import checked
from assistant.chat.events import Recollection
from assistant.chat.recollections import recollection
from assistant.importing.exported_marks import with_marks
from assistant.memory import curation, privacy
from assistant.memory.curation import Act
from assistant.memory.privacy import Audience
from assistant.memory.profile import profile
from assistant.memory.receipts import is_of_reading_back
from assistant.recall.hit import Hit
from assistant.recall.search import Search
from storage.records import Fact, Record


class MemoryControls:
    def __init__(self, core: Core) -> None:
        self._memory = core.memory
        self._chat = core.chat
        self._search = Search(core.memory, core.runtime, Audience.USER)

    def recall(
        self,
        text: str,
        limit: int = 10,
        kind: str | None = None,
        at: datetime | None = None,
        asked_before: Sequence[str] = (),
    ) -> list[Hit]:
        return self._search.find(self._search.query(checked(text), (at or now()).date(), asked_before), limit, kind)

    def recollections(self, ids: Collection[str]) -> list[Recollection]:
        return [recollection(self._memory, record) for record in map(self._memory.get, ids) if record]

    def browse(self, wanted: Filter | None = None) -> list[Record]:
        return browsing.browse(self._memory, wanted or Filter())

    def details(self, record_id: str) -> Details | None:
        return browsing.details(self._memory, record_id)

    def people(self) -> list[Person]:
        return browsing.people(self._memory)

    def timeline(self) -> list[tuple[str, Record]]:
        return browsing.timeline(self._memory)

    def profile(self) -> list[Fact]:
        return profile(self._memory, Audience.USER)

    def remember(self, text: str, private: bool = False) -> Fact:
        return curation.remember(self._memory, text, private)

    def edit_fact(self, fact_id: str, text: str) -> Fact:
        fact = curation.edit(self._memory, fact_id, text)
        self._chat.drop_prompts()
        return fact

    def act(self, record_id: str, what: Act) -> None:
        curation.act(self._memory, record_id, what)
        if what in ("reject", "end"):
            self._chat.drop_prompts()

    def mark_private(self, ids: Collection[str], private: bool = True) -> None:
        privacy.mark(self._memory, ids, private)

    def export(self) -> list[Record]:
        return with_marks([one for one in self._memory.records() if not is_of_reading_back(one)], self._memory)
