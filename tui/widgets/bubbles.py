"""One message on the screen."""

from collections.abc import Sequence

from markdown_it import MarkdownIt
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import Collapsible, Markdown, Static
from textual.widgets.markdown import MarkdownStream

from assistant import Message, Progress, Recollection
from tui.printable import printable
from tui.widgets.citation import Citation
from tui.wording import counted

SHOWN_CHARACTERS, SHOWN_LINES = 2000, 20


class UserBubble(Static):
    DEFAULT_CSS = "UserBubble { margin-top: 1; padding: 0 1; background: $surface; border-left: outer $primary; }"

    def __init__(self, message: Message) -> None:
        start = "".join(message.text[:SHOWN_CHARACTERS].splitlines(keepends=True)[:SHOWN_LINES])
        rest = f"\n… and {len(message.text) - len(start):,} more characters" if start != message.text else ""
        speaker = f"{message.speaker}: " if message.speaker else ""
        super().__init__(printable(f"{speaker}{start.rstrip()}{rest}"), markup=False)
        self.message = message


class ReplyBubble(VerticalGroup):
    """A stored reply, or one that is being written."""

    DEFAULT_CSS = """
    ReplyBubble { margin: 1 1 0 2; }
    ReplyBubble Markdown { padding: 0; }
    ReplyBubble Markdown > *:last-child { margin-bottom: 0; }
    ReplyBubble .activity { color: $text-muted; text-style: italic; }
    ReplyBubble .reasoning { padding: 0; border: none; background: $background; color: $text-muted; }
    /* Textual can miss that a title grew just after it was mounted, so its width must not depend on its words. */
    ReplyBubble .reasoning > CollapsibleTitle { width: 100%; padding: 0; color: $text-muted; text-style: none; }
    ReplyBubble .reasoning > Contents { padding: 0 0 1 2; }
    """

    def __init__(self, message: Message | None = None, memories: Sequence[Recollection] = ()) -> None:
        super().__init__()
        self.message = message
        self._memories = memories
        self._calls = list(message.calls) if message else []
        self._report = message.text if message and message.calls else ""
        text = printable(message.text) if message and not message.calls else ""
        self._markdown = Markdown(text, parser_factory=_parser, open_links=False)
        self._request = Static(self._calls_text())
        self._request.display = bool(self._calls)
        self._activity = Static(classes="activity", markup=False)
        self._activity.display = False
        self._reasoning = ""
        self._stream: MarkdownStream | None = None

    def compose(self) -> ComposeResult:
        yield self._request
        yield self._markdown
        yield self._activity
        yield from map(Citation, self._memories)

    def show_activity(self, text: str) -> None:
        self._activity.update(text)
        self._activity.display = bool(text)

    def show_progress(self, progress: Progress) -> None:
        share = f" {progress.done / progress.total:.0%}" if progress.total and progress.done else ""
        self.show_activity(f"{progress.label}…{share}")

    async def show_memories(self, memories: Sequence[Recollection]) -> None:
        await self.remove_children(Citation)
        await self.mount_all(map(Citation, memories))

    async def show_reasoning(self, text: str) -> None:
        """Adds to the model's reasoning, which stays folded until the user opens it."""
        if not self.query(Collapsible):
            await self.mount(Collapsible(Static(id="reasoning", markup=False), classes="reasoning"), before=0)
        self._reasoning += printable(text)
        self.query_one("#reasoning", Static).update(self._reasoning.strip())
        self.query_one(Collapsible).title = f"Reasoning ({counted(len(self._reasoning.split()), 'word')})"
        self.show_activity("Thinking…")

    def show_call(self, call: str) -> None:
        self._calls.append(call)
        self._request.display = True
        self.show_activity("")

    async def write(self, text: str) -> None:
        if self._calls:  # a tool's report quotes the user, whose "2*3*4" is no Markdown
            self._report += text
            self._request.update(self._calls_text())
        elif text := printable(text):
            if self._stream is None:  # made only now, since one that was never written to cannot be stopped
                self._stream = Markdown.get_stream(self._markdown)
                self.show_activity("")
            await self._stream.write(text)

    async def finish(self, last_word: str) -> None:
        """Words that were shown ahead of the reply's check give way to what was stored."""
        if self._stream:
            await self._stream.stop()
            if self.message and (stored := printable(self.message.text)) != self._markdown.source.strip():
                await self._markdown.update(stored)
        self.show_activity(last_word)

    def _calls_text(self) -> Content:
        calls = (Content.styled(f"→ {printable(call)}", "dim") for call in self._calls)
        return Content("\n").join([*calls, Content(printable(self._report))])


def _parser() -> MarkdownIt:
    """Without HTML, which Textual would drop: "Dear <name>" must stay whole."""
    return MarkdownIt("gfm-like", {"html": False})
