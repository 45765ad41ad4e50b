from typing import TypeVar

from textual.binding import Binding
from textual.screen import ModalScreen

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Esc closes it, with None."""

    BINDINGS = [Binding("escape", "dismiss", "Close")]
