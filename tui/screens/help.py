from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tui.actions import ACTIONS
from tui.keymap import COMPOSER_KEYS
from tui.screens.card import card
from tui.screens.dialog import Dialog


class HelpDialog(Dialog[None]):
    def __init__(self, keys: dict[str, list[str]]) -> None:
        super().__init__()
        self._keys = keys

    def compose(self) -> ComposeResult:
        rows = [("", self._keys[name], about) for name, (_, about) in COMPOSER_KEYS.items()]
        rows += [(action.usage, self._keys[action.name], action.about) for action in ACTIONS.values()]
        rows += [
            ("", ["pgup/pgdn"], "Scroll"),
            ("", ["ctrl+p"], "Open the command palette"),
            ("", ["shift+tab"], "Go to a citation; Enter opens its conversation"),
        ]
        lines = (
            Content.assemble((f"{usage:<15}", "bold"), (f"{''.join(keys[:1]):<10}", "$primary"), about)
            for usage, keys, about in rows
        )
        with card("Help", "Esc closes"):
            yield Static(Content("\n").join(lines))
