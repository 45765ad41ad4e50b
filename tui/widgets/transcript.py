from collections.abc import Callable

from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from assistant import (
    Answered,
    Asked,
    Assistant,
    Called,
    ConsentAsked,
    ForgetRequest,
    ForgetWished,
    Message,
    Notice,
    Offered,
    Progress,
    Question,
    Reasoning,
    Recalled,
    Words,
    one_line,
)
from tui.background import events_of, result_of
from tui.printable import printable
from tui.screens.consent import ConsentDialog
from tui.widgets.bubbles import ReplyBubble, UserBubble
from tui.widgets.citation import Citation
from tui.wording import counted

PAGE = 40
GREETING = "Tell me about yourself, or ask me anything.\nI will remember it in later conversations."
PRIVATE_GREETING = "This conversation is private.\nIt can draw on your memories, and adds nothing to them."
NO_BACKUP = "\n\nYour memories have no backup yet. /backup makes one."


class Transcript(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    Transcript { padding: 0 1; }
    Transcript .greeting { height: 1fr; content-align: center middle; text-align: center; color: $text-muted; }
    Transcript .note { margin: 1 1 0 2; color: $text-warning; }
    Transcript > Citation { margin: 0 1 0 2; }
    """

    def __init__(self, assistant: Assistant, keys_for_yes: list[str]) -> None:
        super().__init__()
        self._keys_for_yes = [key.title() for key in keys_for_yes]
        self._assistant = assistant
        self._unshown: list[Message] = []

    async def load(self, conversation: str, private: bool) -> None:
        self._unshown = await result_of(self._assistant.chat.messages, conversation)
        widgets = await self._earlier_page()
        greeting = PRIVATE_GREETING if private else GREETING
        if not widgets and await result_of(self._assistant.vault.lacks_a_backup):
            greeting += NO_BACKUP
        await self.remove_children()
        await self.mount_all(widgets or [Static(greeting, classes="greeting")])
        self.anchor()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        self.release_anchor()
        await self.mount_all(await self._earlier_page(), before=0)
        await event.button.remove()

    def last(self, role: str) -> Message | None:
        messages = (child.message for child in reversed(self.children) if isinstance(child, UserBubble | ReplyBubble))
        return next((message for message in messages if message and message.role == role), None)

    def question_behind(self, citation: Citation) -> tuple[str, str | None]:
        """The reply's words, and the id of its message unless it was a search."""
        if citation.parent not in self.children:
            return citation.query_text or "", None
        above = reversed(self.children[: self.children.index(citation.parent)])
        asked = next((one.message for one in above if isinstance(one, UserBubble)), None)
        return (asked.own_words, asked.id) if asked else ("", None)

    async def note(self, text: str) -> None:
        await self.append(Static(printable(one_line(text, 500)), classes="note", markup=False))

    async def append(self, widget: Widget) -> None:
        await self.remove_children(".greeting")
        await self.mount(widget)
        self.anchor()

    async def play(self, question: Question, if_refused: Callable[[], None]) -> ForgetRequest | None:
        """Shows a turn as it happens. `if_refused` is called if the message could not be accepted.

        Returns what the message asks to forget, if it does.
        """
        wish = None
        reply, last_word, accepted = ReplyBubble(), "No reply.", False
        try:
            async for event in events_of(lambda: self._assistant.chat.ask(question)):
                match event:
                    case Asked():
                        accepted = True
                        await self._begin_turn(event.message, reply, redo=question.redo is not None)
                    case ForgetWished():
                        accepted, wish = True, event.request
                    case Progress():
                        reply.show_progress(event)
                    case Recalled():
                        await reply.show_memories(event.memories)
                    case Notice():
                        await self.note(event.text)
                    case Offered():
                        await self.note(f"{event.text} ({' or '.join([*self._keys_for_yes, 'yes'])})")
                    case Called():
                        reply.show_call(event.call)
                    case ConsentAsked():
                        consent = await self.app.push_screen_wait(ConsentDialog(event))
                        await result_of(self._assistant.chat.consent, event.id, consent or "no")
                    case Reasoning():
                        await reply.show_reasoning(event.text)
                    case Words():
                        await reply.write(event.text)
                    case Answered():
                        reply.message = event.reply if event.reply.text else None
                        await reply.show_memories(event.cited)
                        last_word = "Stopped." if event.stopped else "" if event.reply.text else last_word
        finally:
            if reply.is_attached:
                await reply.finish(last_word)
            elif not accepted and self.app.is_running:
                if_refused()
        return wish

    async def _begin_turn(self, message: Message, reply: ReplyBubble, redo: bool) -> None:
        await self.remove_children(".greeting")
        if redo and (bubbles := self.query(UserBubble)):
            await self.remove_children(self.children[self.children.index(bubbles.last()) :])
        await self.mount(UserBubble(message), reply)
        self.anchor()

    async def _earlier_page(self) -> list[Widget]:
        page, self._unshown = self._unshown[-PAGE:], self._unshown[:-PAGE]
        given = await result_of(lambda: [self._assistant.memory.recollections(message.sources) for message in page])
        bubbles: list[Widget] = [
            UserBubble(message) if message.role == "user" else ReplyBubble(message, memories)
            for message, memories in zip(page, given, strict=True)
        ]
        more = [Button(f"Show {counted(len(self._unshown), 'earlier message')}", compact=True)] if self._unshown else []
        return [*more, *bubbles]
