from collections.abc import Iterator

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Button, OptionList, ProgressBar, Static
from textual.widgets.option_list import Option

from assistant import EXPECTED_ERRORS, ModelSetup, Progress
from tui.background import events_of
from tui.failures import failure
from tui.printable import printable
from tui.screens.card import CardScreen, buttons, card, paragraph


class ModelScreen(CardScreen[str]):
    """Names sizes and licences, then fetches and tries out the chosen model, and returns its name."""

    def __init__(self, setup: ModelSetup, model: str, title: str, *, at_once: bool, optional: bool = False) -> None:
        """`at_once` starts on `model` unasked, provided that nothing has to be downloaded."""
        super().__init__(optional=optional)
        self._setup = setup
        self._first = self._model = self._unfit = model
        self._title = title
        self._at_once = at_once

    def compose(self) -> ComposeResult:
        listed = (info for info in self._setup.catalogue() if info.role == "chat")
        about = {info.name: info.about + " (downloaded)" * (info.downloaded and self._optional) for info in listed}
        about.setdefault(self._model, " Your own")
        options = [
            Option(Content.assemble((f"{printable(name):<14}", "bold"), text), id=name) for name, text in about.items()
        ]
        with card(self._title, self.hint):
            yield OptionList(*options, compact=True)
            yield paragraph(id="terms")
            yield ProgressBar()
            yield paragraph(f"{self._setup.suggested} suits this machine.", id="feedback", classes="muted")
            yield buttons(anyway="Use it anyway", fetch="Continue")

    def on_mount(self) -> None:
        self.query("ProgressBar, #anyway").set(display=False)
        self._highlight(self._model)
        if self._at_once and all(map(self._setup.has, self._setup.needed_for(self._model))):
            self.run_worker(self._prepare(self._model))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._model = str(event.option_id)
        missing = self._setup.missing(self._setup.needed_for(self._model))
        lines = [f"• {info.name}: {info.download_terms}" for info in missing]
        terms = "\n".join(["To download from huggingface.co:", *lines]) if missing else "There is nothing to download."
        self.query_one("#terms", Static).update(terms)
        self.query_one("#fetch", Button).label = "Download" if missing else "Continue"

    def on_option_list_option_selected(self) -> None:
        self.run_worker(self._prepare(self._model))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "anyway":
            self._choose(self._unfit)
        else:
            self.run_worker(self._prepare(self._model))

    async def _prepare(self, model: str) -> None:
        def steps() -> Iterator[Progress]:
            yield from self._setup.fetch(self._setup.needed_for(model))
            yield from self._setup.try_out(model)

        bar, controls = self.query_one(ProgressBar), self.query("OptionList, Button")
        controls.set(disabled=True)
        bar.display = True
        try:
            label = None
            async for progress in events_of(steps):
                if progress.label != label:
                    label = progress.label
                    self.say(f"{printable(label)}…")
                    bar.update(total=None)
                bar.update(total=progress.total, progress=progress.done)
            self._choose(model)
        except EXPECTED_ERRORS as error:
            bar.display = False
            controls.set(disabled=False)
            self._offer_fallback(model, failure(error))

    def _offer_fallback(self, model: str, cause: str) -> None:
        fallback = model if self._optional else self._setup.fallback
        offer = "Enter tries again." if model == fallback else f"Enter uses {fallback} instead."
        self.say(f"{cause} {offer}", problem=True)
        self._unfit = model
        self.query_one("#anyway").display = all(map(self._setup.has, self._setup.needed_for(model)))
        self._highlight(fallback)

    def _highlight(self, model: str) -> None:
        options = self.query_one(OptionList)
        options.highlighted = options.get_option_index(model)
        options.focus()

    def _choose(self, model: str) -> None:
        if model != self._first or self._optional:
            self._setup.use(model)
        self.dismiss(model)
