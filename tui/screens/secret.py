from collections.abc import Callable
from typing import TypeVar

from textual.app import ComposeResult
from textual.widgets import Input

from tui.screens.card import CardScreen, card, paragraph
from tui.widgets.secret_input import SecretInput

T = TypeVar("T")


class SecretScreen(CardScreen[T]):
    """Asks for the passphrase until `use` accepts it, and returns what that returns. `given` is tried first."""

    def __init__(
        self, intro: str, use: Callable[[str], T], given: str | None = None, *, optional: bool = False
    ) -> None:
        super().__init__(optional=optional)
        self._lead = intro
        self._use = use
        self._given = given

    def compose(self) -> ComposeResult:
        with card("Dormouse", self.hint):
            yield paragraph(self._lead)
            yield SecretInput("Passphrase or recovery code")
            yield paragraph("Enter continues.", id="feedback", classes="muted")

    def on_mount(self) -> None:
        given, self._given = self._given, None
        if given:
            self._try(given)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._try(event.value)

    def _try(self, secret: str) -> None:
        self.finish_with("Unlocking…", lambda: self._use(secret))
