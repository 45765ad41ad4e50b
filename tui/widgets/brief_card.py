from textual.content import Content
from textual.widgets import Static

from assistant import Brief
from tui.brief import NOTHING_TODAY, sections_of, title_of


class BriefCard(Static):
    DEFAULT_CSS = "BriefCard { margin: 1 1 0 1; padding-left: 1; border-left: solid $accent; }"

    def __init__(self, brief: Brief) -> None:
        lines = [Content.styled(title_of(brief), "bold")]
        for heading, its in sections_of(brief).items():
            lines += [Content.styled(heading, "$text-accent"), *map(Content, its)]
        super().__init__(Content("\n").join([*lines, *[Content(NOTHING_TODAY)] * brief.is_empty]))
