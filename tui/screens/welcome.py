from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tui.screens.card import CardScreen, buttons, card, paragraph

POINTS = {
    "It runs here.": "The model lives on this computer. After one download, Dormouse never opens a network connection.",
    "It remembers.": "What you tell it goes into an encrypted vault, and comes back later with its source.",
    "It sleeps.": "While you are away it turns your conversations into facts and summaries. Any key wakes it.",
    "It forgets when told.": "/forget erases something for good.",
}


class WelcomeScreen(CardScreen[None]):
    def compose(self) -> ComposeResult:
        with card("Welcome to Dormouse"):
            yield paragraph("A private assistant that gets to know you.")
            for intro, rest in POINTS.items():
                yield Static(Content.assemble((intro, "bold $primary"), " ", rest))
            yield paragraph("The model is small, and can be wrong. Check what matters.", classes="muted")
            yield buttons(begin="Set up")

    def on_button_pressed(self) -> None:
        self.dismiss()
