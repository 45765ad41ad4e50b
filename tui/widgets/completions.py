from textual.content import Content
from textual.widgets import OptionList

from tui.actions import Action, completions


class Completions(OptionList, can_focus=False):
    """The slash commands that the composer's text may become."""

    DEFAULT_CSS = """
    Completions { display: none; height: auto; max-height: 8; margin: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._offered: list[Action] = []

    @property
    def choice(self) -> Action | None:
        return self._offered[self.highlighted or 0] if self._offered else None

    def offer_for(self, text: str) -> None:
        if (offered := completions(text)) != self._offered:
            self._offered = offered
            self.set_options(Content.assemble((f" {action.usage:<17}", "bold"), action.about) for action in offered)
            self.highlighted = 0 if offered else None
            self.display = bool(offered)
