from textual.widgets import Input


class LineInput(Input):
    """A one-line field that takes no control characters, which it would pass on to the terminal."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, restrict=r"[^\x00-\x1f\x7f-\x9f]*", compact=True)
