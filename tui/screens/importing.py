from contextlib import aclosing

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, Checkbox, ProgressBar, Static

from assistant import Assistant, ImportReport, ImportRequest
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

    def __init__(self, assistant: Assistant, path: str) -> None:
        super().__init__()
        self._assistant = assistant
        self._path = path

    def compose(self) -> ComposeResult:
        with card("Import", "Tab moves · Esc stops"):
            yield paragraph(printable(f"Looking through {self._path}…"), id="intro")
            with VerticalScroll(id="problems"):
                yield paragraph(id="problem-lines")
            yield ProgressBar()
            yield Checkbox("These notes are about my own life: learn facts from them", id="own", compact=True)
            yield Checkbox("Private: hand none of it to other programs", id="private", compact=True)
            yield buttons(cancel="Cancel", start="Import")

    def on_mount(self) -> None:
        self.query("Checkbox, #problems, #start").set(display=False)
        attempt(self, self._preview(), on_failure=self.dismiss)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "start":
            self.query("Checkbox, #start").set(display=False)
            attempt(self, self._import(), on_failure=self.dismiss)
        else:
            self.dismiss(None)

    async def _preview(self) -> None:
        report = await self._run(ImportRequest(self._path, dry_run=True))
        self.query_one("#intro", Static).update(import_outcome(report, dry_run=True))
        lines = [*import_problems(report), *skipped_files(report)]
        self.query_one("#problem-lines", Static).update("\n".join(lines))
        self.query_one("#problems").display = bool(lines)
        self.query_one("#own").display = report.has_notes
        self.query("#private, #start").set(display=True)
        self.query_one("#start").focus()

    async def _import(self) -> None:
        own, private = (box.value for box in self.query(Checkbox))
        self.query_one("#intro", Static).update("Importing… If you stop it, importing again goes on from there.")
        self.dismiss(await self._run(ImportRequest(self._path, own, private)))

    async def _run(self, request: ImportRequest) -> ImportReport:
        bar = self.query_one(ProgressBar)
        bar.display = True
        bar.update(total=None, progress=0)
        async with aclosing(events_of(lambda: self._assistant.imports.add(request))) as events:
            while not isinstance(event := await anext(events), ImportReport):
                bar.update(total=event.total or None, progress=event.done)
        bar.display = False
        return event
