from textual import events
from textual.widgets import Input


class SecretInput(Input):
    """A masked field that empties at Enter, before the next key: a password manager types without pausing."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, password=True, compact=True)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            if self.value:
                self.post_message(self.Submitted(self, self.value))
                self.clear()
