"""The browser's pages. Each turns one view of memory into rows."""

from typing import Any

from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Input, Select, Static, TabPane

from assistant import Assistant, Filter, Person, one_line
from tui.background import attempt, result_of
from tui.printable import printable
from tui.widgets.line_input import LineInput
from tui.widgets.memory_line import memory_line
from tui.widgets.record_list import RecordList, Row
from tui.wording import case_line, counted, how_it_fared, journal_entry, label_of, log_line, night_outcome


class Page(TabPane):
    DEFAULT_CSS = """
    Page { height: 1fr; padding: 0 1; }
    Page Input { width: 1fr; }
    Page Select { width: 17; margin-left: 1; }
    Page .hint { color: $text-muted; max-height: 2; }
    """
    NAME = ""
    EMPTY = "Nothing yet."

    def __init__(self, assistant: Assistant) -> None:
        super().__init__(self.NAME, id=self.NAME.lower())
        self.assistant = assistant
        self.records = RecordList(self.EMPTY)

    def compose(self) -> ComposeResult:
        yield self.records

    async def reload(self) -> None:
        self.records.fill(await self.rows())

    async def rows(self) -> list[Row]:
        raise NotImplementedError


class MemoriesPage(Page):
    NAME, EMPTY = "Memories", "Nothing found."
    KINDS = {
        "Facts": "fact",
        "Past facts too": "history",
        "Messages": "message",
        "Summaries": "summary",
        "Insights": "insight",
        "Notes, lists": "note",
        "Reminders": "reminder",
        "Cases": "experience",
    }
    PERIODS = {"Past week": 7, "Past month": 31, "Past year": 366}

    def compose(self) -> ComposeResult:
        with HorizontalGroup():
            yield LineInput(placeholder="Search")
            yield Select(self.KINDS.items(), prompt="Any kind", value="fact", compact=True, id="kind")
            yield Select[str]([], prompt="Anyone", compact=True, id="person")
            yield Select(self.PERIODS.items(), prompt="Any time", compact=True, id="period")
        yield self.records

    async def on_mount(self) -> None:
        self.query_one("#person", Select).set_options(map(_choice, await result_of(self.assistant.memory.people)))

    def on_input_changed(self) -> None:
        self.run_worker(self.reload(), group="search", exclusive=True)

    on_select_changed = on_input_changed

    def on_input_submitted(self) -> None:
        self.records.focus()

    async def rows(self) -> list[Row]:
        chosen: list[Any] = [select.selection for select in self.query(Select)]
        kind, person, days = chosen
        wanted = Filter(
            self.query_one(Input).value, "fact" if kind == "history" else kind, person, days, kind == "history"
        )
        return [
            Row(memory_line(record), record)
            for record in reversed(await result_of(self.assistant.memory.browse, wanted))
        ]


class PeoplePage(Page):
    NAME = "People"
    DEFAULT_CSS = "PeoplePage Select { width: 40; margin-left: 0; }"

    def compose(self) -> ComposeResult:
        yield Select[str]([], prompt="Choose a person", compact=True)
        yield Static(classes="hint", markup=False)
        yield self.records

    async def on_mount(self) -> None:
        select, people = self.query_one(Select), await result_of(self.assistant.memory.people)
        select.set_options(map(_choice, people))
        if people:
            select.value = people[0].name

    def on_select_changed(self) -> None:
        attempt(self, self.reload())

    async def rows(self) -> list[Row]:
        name = self.query_one(Select).selection
        person = next((found for found in await result_of(self.assistant.memory.people) if found.name == name), None)
        linked = f" · linked to {', '.join(person.linked)}" if person and person.linked else ""
        self.query_one(".hint", Static).update(printable(counted(person.facts, "fact") + linked) if person else "")
        facts = await result_of(self.assistant.memory.browse, Filter("", "fact", name, everything=True)) if name else []
        return [Row(memory_line(fact), fact) for fact in reversed(facts)]


class TimelinePage(Page):
    NAME = "Timeline"

    async def rows(self) -> list[Row]:
        return [
            Row(
                Content.assemble((f"{when:<10}  {label_of(record):<9} ", "dim"), printable(one_line(record.text))),
                record,
            )
            for when, record in await result_of(self.assistant.memory.timeline)
        ]


class ProfilePage(Page):
    NAME = "Profile"

    def compose(self) -> ComposeResult:
        yield Static(
            "The model always sees these. O takes a fact out, or puts one in from any page; N adds one.", classes="hint"
        )
        yield self.records

    async def rows(self) -> list[Row]:
        return [Row(memory_line(fact), fact) for fact in await result_of(self.assistant.memory.profile)]


class JournalPage(Page):
    NAME, EMPTY = "Journal", "No sleep has changed anything yet."

    def compose(self) -> ComposeResult:
        yield Static("While you were away. U undoes a change or, on a heading, that whole sleep.", classes="hint")
        yield self.records

    async def rows(self) -> list[Row]:
        rows = []
        for night in await result_of(self.assistant.sleep.journal):
            rows.append(
                Row(Content.styled(f"{night.at:%d %b %Y, %H:%M} · {night_outcome(night)}", "bold"), undo=night.id)
            )
            for line in night.lines:
                text = Content.styled(f"  {journal_entry(line)}", "strike dim" if line.change.undone else "")
                rows.append(Row(text, line.record, line.change.id))
        return rows


class LearntPage(Page):
    NAME, EMPTY = "Learnt", "Nothing yet. Rate or correct a reply, or use /teach."
    SHOWN_CASES = 12

    def compose(self) -> ComposeResult:
        yield Static("How it does your tasks, and from which cases. S switches advice off or on.", classes="hint")
        yield self.records

    async def rows(self) -> list[Row]:
        rows = []
        for subject in await result_of(self.assistant.learning.environments):
            rows.append(
                Row(Content.styled(f"{printable(subject.title)} · {counted(len(subject.cases), 'case')}", "bold"))
            )
            for learnt in subject.learnt:
                advice, colour = learnt.advice, "$text-success" if learnt.standing == "in use" else "$text-warning"
                rows.append(
                    Row(Content.assemble((f"  {advice.kind} ", colour), printable(one_line(advice.text))), advice)
                )
                rows.append(Row(Content.styled(f"    {how_it_fared(learnt)}", "dim"), advice))
            rows += (Row(Content(f"  {case_line(case)}"), case) for case in subject.cases[: self.SHOWN_CASES])
        return rows


class ClientsPage(Page):
    NAME, EMPTY = "Clients", "No other program has read anything. `dormouse clients add` lets one."
    SHOWN = 100

    def compose(self) -> ComposeResult:
        yield Static("What other programs have read. V keeps a memory from them, on any page.", classes="hint")
        yield self.records

    async def rows(self) -> list[Row]:
        rows = []
        for entry in await result_of(self.assistant.clients.log, None, self.SHOWN):
            rows.append(Row(Content.styled(log_line(entry), "bold"), entry.disclosure))
            rows += (Row(Content("  ") + memory_line(record), record) for record in entry.records)
        return rows


def _choice(person: Person) -> tuple[Content, str]:
    relation = f" ({person.relation})" if person.relation and person.relation not in person.name else ""
    return Content(printable(person.name + relation)), person.name


PAGES = (MemoriesPage, PeoplePage, TimelinePage, ProfilePage, LearntPage, JournalPage, ClientsPage)
