from collections.abc import Callable
from dataclasses import dataclass

from textual import events, message
from textual.widgets import TextArea

from assistant import Message
from tui.printable import printable
from tui.widgets.completions import Completions


class Composer(TextArea):
    """Where the user writes. It keeps track of what was pasted, since that is not their own words."""

    DEFAULT_CSS = """
    Composer { height: auto; max-height: 10; border: round $panel-lighten-2; background: $background; }
    Composer:focus { border: round $primary; }
    """

    @dataclass
    class Submitted(message.Message):
        text: str
        pasted: tuple[tuple[int, int], ...]
        is_edit: bool
        put_back: Callable[[], None]  # for when the text could not be used

    def __init__(self, keys: dict[str, list[str]], completions: Completions) -> None:
        super().__init__(placeholder="Write a message, or / for commands", highlight_cursor_line=False)
        self.cursor_blink = False  # blinking would redraw for ever while the user is away
        self._keys = keys
        self._completions = completions
        self._material: list[str] = []
        self._draft_before_edit: tuple[str, list[str]] | None = None

    def begin(self, text: str) -> None:
        self.load_text(text)
        self.move_cursor(self.document.end)
        self.focus()

    @property
    def pastes(self) -> tuple[str, ...]:
        return tuple(self._material)

    @property
    def is_editing(self) -> bool:
        return self._draft_before_edit is not None

    def pasted_in(self, text: str) -> tuple[tuple[int, int], ...]:
        starts = ((text.find(material), material) for material in self._material)
        return tuple(sorted({(start, start + len(material)) for start, material in starts if start >= 0}))

    def resume(self, text: str, pastes: tuple[str, ...]) -> None:
        self._material = list(pastes)
        self.begin(text)

    def begin_edit(self, sent: Message) -> None:
        self._draft_before_edit = self._draft_before_edit or (self.text, self._material)
        self._material = list(map(printable, sent.pastes))
        self.border_title = "Editing your last message"
        self.begin(printable(sent.text))

    def leave_edit(self) -> None:
        if self._draft_before_edit:
            (text, self._material), self._draft_before_edit = self._draft_before_edit, None
            self.border_title = None
            self.begin(text)

    def _take(self) -> Callable[[], None]:
        """Empties the composer before the next key arrives. Returns a function that puts the text back."""
        text, material, before_edit, title = self.text, self._material, self._draft_before_edit, self.border_title
        self._material = []
        self.load_text("")
        self.leave_edit()

        def put_back() -> None:
            self._material = [*material, *self._material]
            self._draft_before_edit, self.border_title = before_edit, title
            self.begin(text if before_edit or not self.text else f"{text}\n{self.text}")

        return put_back

    def on_text_area_changed(self) -> None:
        self._completions.offer_for(self.text)

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        if text.strip():
            self._material.append(text.strip())
        self.move_cursor(self.replace(text, *self.selection).end_location)

    def on_key(self, event: events.Key) -> None:
        self._completions.offer_for(self.text)
        choice = self._completions.choice
        if choice and event.key in ("up", "down"):
            (self._completions.action_cursor_up if event.key == "up" else self._completions.action_cursor_down)()
        elif choice and event.key == "tab":
            self.begin(f"/{choice.name} ")
        elif event.key in self._keys["send"]:
            self._submit(f"/{choice.name}" if choice else self.text.strip())
        elif event.key in self._keys["newline"]:
            self.insert("\n")
        else:
            return
        event.prevent_default()
        event.stop()

    def _submit(self, text: str) -> None:
        if text:
            self.post_message(self.Submitted(text, self.pasted_in(text), self.is_editing, self._take()))
