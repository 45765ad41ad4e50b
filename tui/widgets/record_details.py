from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from assistant import Details, Experience, Fact, Insight, one_line
from tui.printable import printable
from tui.widgets.memory_line import memory_line
from tui.wording import case_line, journal_entry

SHOWN_CHARACTERS = 2000


class RecordDetails(VerticalScroll):
    """A record in full, with its sources and history."""

    DEFAULT_CSS = "RecordDetails { height: 9; padding: 0 1; border: round $panel-lighten-2; }"

    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, details: Details | None) -> None:
        self.query_one(Static).update(Content("\n").join(_lines(details)) if details else "")
        self.scroll_home(animate=False)


def _lines(details: Details) -> list[Content]:
    record = details.record
    lines = [Content.styled(printable(one_line(record.text, SHOWN_CHARACTERS)), "bold")]
    if isinstance(record, Fact):
        lines.append(Content.styled(printable(_standing(record)), "dim"))
    elif isinstance(record, Insight):
        lines.append(Content.styled("Inferred: you never said this.", "$text-warning"))
    elif isinstance(record, Experience):
        said = {
            "Answered": record.attempt,
            "Worked out": record.working,
            "Right answer": record.answer,
            "Feedback": record.feedback,
        }
        lines.append(Content.styled(f"{record.outcome or 'not practised'} · judged by the {record.judge}", "dim"))
        lines += (
            Content(f"{label}  {printable(one_line(text, SHOWN_CHARACTERS))}") for label, text in said.items() if text
        )
    if details.successor:
        lines.append(Content("Replaced by  ") + memory_line(details.successor))
    lines += (
        Content("From  ") + (case_line(source) if isinstance(source, Experience) else memory_line(source))
        for source in details.sources
    )
    for line in details.history:
        lines.append(Content.styled(f"{line.change.at:%d %b %Y} · {journal_entry(line)}", "dim"))
    return lines


def _standing(fact: Fact) -> str:
    held = f"{fact.since or fact.at:%d %b %Y}"
    parts = [
        f"about {fact.subject}",
        fact.attribute.replace("_", " "),
        f"held from {held} to {fact.until:%d %b %Y}" if fact.until else f"since {held}",
        f"refers to {fact.when}" if fact.when else "",
        fact.verdict or "",
    ]
    return " · ".join(filter(None, parts))
