from collections.abc import Callable, Iterator
from contextlib import aclosing

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Button, Checkbox, ProgressBar, Select, Static

from assistant import Assistant, ImportReport, ImportRequest, Progress, WatchedFolder
from tui.background import attempt, events_of
from tui.printable import printable
from tui.screens.card import buttons, card, paragraph
from tui.screens.dialog import Dialog
from tui.wording import import_outcome, import_problems, skipped_files


class ImportDialog(Dialog[ImportReport]):
    """Shows what a file would add and, if the user agrees, adds it. Closing it stops either."""

    DEFAULT_CSS = """
    ImportDialog #problems { height: auto; max-height: 5; margin-bottom: 1; color: $text-warning; }
    ImportDialog Checkbox { background: $background; }
    ImportDialog .buttons { margin-top: 1; }
    """

    def __init__(self, assistant: Assistant, path: str, watches: bool = False) -> None:
        super().__init__()
        self._assistant = assistant
        self._path = path
        self._watches = watches

    def compose(self) -> ComposeResult:
        with card(verb := "Watch" if self._watches else "Import", "Tab moves · Esc stops"):
            yield paragraph(printable(f"Looking through {self._path}…"), id="intro")
            with VerticalScroll(id="problems"):
                yield paragraph(id="problem-lines")
            yield ProgressBar()
            yield Checkbox("These notes are about my own life: learn facts from them", id="own", compact=True)
            yield Checkbox("Private: hand none of it to other programs", id="private", compact=True)
            yield Checkbox("The month comes first in its dates", id="month-first", compact=True)
            yield Select[str]([], prompt="Which speaker is you? None of them", compact=True)
            yield buttons(cancel="Cancel", start=verb)

    def on_mount(self) -> None:
        self.query("Checkbox, Select, #problems, #start").set(display=False)
        attempt(self, self._preview(), on_failure=self.dismiss)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "start":
            self.query("Checkbox, Select, #start").set(display=False)
            attempt(self, self._import(), on_failure=self.dismiss)
        else:
            self.dismiss(None)

    async def _preview(self) -> None:
        request = ImportRequest(self._path, dry_run=True, may_be_empty=self._watches)
        report = self._previewed = await self._run(lambda: self._assistant.imports.add(request))
        self.query_one("#intro", Static).update(import_outcome(report, dry_run=True))
        lines = [*import_problems(report), *skipped_files(report)]
        self.query_one("#problem-lines", Static).update("\n".join(lines))
        self.query_one("#problems").display = bool(lines)
        self.query_one("#own").display = report.has_notes or self._watches
        order = self.query_one("#month-first", Checkbox)
        order.display, order.value = report.assumed_month_first is not None, bool(report.assumed_month_first)
        self.query_one(Select).set_options((Content(printable(name)), name) for name in report.speakers)
        self.query_one(Select).display = bool(report.speakers)
        self.query("#private, #start").set(display=True)
        self.query_one("#start").focus()

    async def _import(self) -> None:
        own, private, is_month_first = (box.value for box in self.query(Checkbox))
        me = tuple(filter(None, [self.query_one(Select).selection]))
        month_first = None if self._previewed.assumed_month_first is None else is_month_first
        self.query_one("#intro", Static).update("Importing… If you stop it, importing again goes on from there.")
        if self._watches:
            folder = WatchedFolder(self._path, own, private, me, month_first)
            self.dismiss(await self._run(lambda: self._assistant.watching.add(folder)))
        else:
            request = ImportRequest(self._path, own, private, me=me, month_first=month_first)
            self.dismiss(await self._run(lambda: self._assistant.imports.add(request)))

    async def _run(self, work: Callable[[], Iterator[Progress | ImportReport]]) -> ImportReport:
        bar = self.query_one(ProgressBar)
        bar.display = True
        bar.update(total=None, progress=0)
        async with aclosing(events_of(work)) as events:
            async for event in events:
                if isinstance(event, ImportReport):
                    report = event
                else:
                    bar.update(total=event.total or None, progress=event.done)
        bar.display = False
        return report
