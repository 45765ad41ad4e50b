"""The brief with which a day begins. It is made by code, from what is stored. Implements `Assistant.brief`."""

from datetime import timedelta

from assistant.app.brief_contents import Brief
from assistant.app.core import Core
from assistant.base.clock import now
from assistant.base.zones import Zone
from assistant.memory.conversations import list_conversations
from assistant.sleep import journal
from assistant.tools.agenda_entry import USUAL_DAYS, AgendaEntry
from assistant.tools.lists import TODO, open_items
from storage.records import Change, Fact, Note, Place

LAST_SHOWN = "last brief"  # the blob that holds the day
STILL_NEWS = timedelta(hours=36)


class Briefs:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._memory = core.memory

    def today(self, zone: str | None = None) -> Brief:
        day, memory = Zone(zone).wall_clock(now()).date(), self._memory
        week = self._core.alarm.agenda(USUAL_DAYS, zone)
        birthdays = list(filter(self._is_a_birthday, week))
        return Brief(
            day=day,
            agenda=[entry for entry in week if entry not in birthdays and entry.day <= day + timedelta(1)],
            birthdays=birthdays,
            todos=open_items(memory, TODO),
            learnt=self._learnt(),
            unread=[each for each in list_conversations(memory, "") if each.unread],
            question=journal.open_question(memory),
        )

    def first_today(self, zone: str | None = None) -> Brief | None:
        day = Zone(zone).wall_clock(now()).date().isoformat().encode()
        if self._memory.blob_if_intact(LAST_SHOWN) == day or (brief := self.today(zone)).is_empty:
            return None
        with self._memory.vault() as vault:
            vault.put_blob(LAST_SHOWN, day)
        return brief

    def _is_a_birthday(self, entry: AgendaEntry) -> bool:
        match self._memory.get(entry.id):
            case Fact(attribute="birthday"):
                return True
            case Note(place=Place(heading=str(title))):  # a contact's, or a calendar's event by that name
                return title.lower().endswith("'s birthday")
        return False

    def _learnt(self) -> list[Fact]:
        """Lists the facts that still stand of those learnt lately, newest first."""
        lately = (each for each in reversed(self._memory.all(Change)) if now() - each.at <= STILL_NEWS)
        facts = (self._memory.get(change.sources[0]) for change in lately if change.action == "learnt")
        return [fact for fact in dict.fromkeys(facts) if isinstance(fact, Fact) and self._memory.is_live(fact)]
