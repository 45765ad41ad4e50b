"""The main screen: a conversation, and the replies in it."""

from collections.abc import Awaitable, Callable
from keyword import iskeyword
from pathlib import Path
from typing import Literal

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Static

from assistant import (
    EXPECTED_ERRORS,
    Assistant,
    Draft,
    ForgetRequest,
    Message,
    Note,
    Question,
    SleepReport,
    is_material,
    local_zone_name,
    new_id,
)
from tui import vault_actions
from tui.actions import ACTIONS, parse_command
from tui.background import attempt, events_of, result_of
from tui.dictating import Dictating
from tui.printable import printable
from tui.screens.chat_actions import ChatActions
from tui.screens.forget import forget_after_preview
from tui.screens.source import SourceDialog
from tui.widgets.bell import Bell
from tui.widgets.brief_card import BriefCard
from tui.widgets.citation import Citation
from tui.widgets.completions import Completions
from tui.widgets.composer import Composer
from tui.widgets.doubt import Doubt
from tui.widgets.status_line import StatusLine
from tui.widgets.transcript import Transcript
from tui.widgets.waiting import Queued, WaitingMessages
from tui.wording import night_outcome, sleep_outcome

HARMLESS_WHILE_REPLYING = {"copy", "dictate", "help", "lock", "quit", "theme", "think"}


class ChatScreen(Screen[None]):
    AUTO_FOCUS = "Composer"
    DEFAULT_CSS = """
    ChatScreen #title { height: 1; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    ChatScreen.private #title { background: $accent 40%; }
    """

    def __init__(self, assistant: Assistant, keys: dict[str, list[str]], resumed: Draft | None = None) -> None:
        super().__init__()
        self._assistant = assistant
        self.keys = keys
        self._resumed = resumed or Draft(new_id())
        self.conversation, self.private = self._resumed.conversation, self._resumed.private
        self.replying = False
        self.attached: str | None = None  # the path of a file that goes with the next message
        self._nights_told: set[str] = set()
        self._has_asked = False
        self.transcript = Transcript(assistant, keys["yes"])
        self._waiting = WaitingMessages()
        self._completions = Completions()
        self.composer = Composer(keys, self._completions)
        self.dictating = Dictating(self.composer, next(iter(keys["dictate"]), "/dictate").capitalize())
        self._actions = ChatActions(self, assistant)
        for key in keys["stop"]:
            self._bindings.bind(key, "stop", "Stop", show=False)
        self._bindings.bind("pageup", "scroll_transcript(-1)", show=False, priority=True)
        self._bindings.bind("pagedown", "scroll_transcript(1)", show=False, priority=True)
        for action in ACTIONS.values():
            for key in keys[action.name]:
                shown = bool(action.footer) and key == keys[action.name][0]
                self._bindings.bind(key, f"run({action.name!r})", action.footer, show=shown, priority=True)

    def take_draft(self) -> Draft:
        """Returns all that has not been sent, including the messages that wait."""
        self._waiting.put_all_back()
        return Draft(self.conversation, self.private, self.composer.text, self.composer.pastes)

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        yield self.transcript
        yield Bell(self._assistant.reminders)
        yield self._waiting
        yield self._completions
        yield self.composer
        yield StatusLine(self._assistant)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.composer.resume(self._resumed.text, self._resumed.pastes)
        attempt(self, self._start())

    def on_unmount(self) -> None:
        self.dictating.cancel()

    def on_composer_submitted(self, event: Composer.Submitted) -> None:
        name, argument = parse_command(event.text) or ("", "")
        if not name or (name == "think" and argument):
            text, skipped = (argument, len(event.text) - len(argument)) if name else (event.text, 0)
            pasted = tuple((max(start - skipped, 0), end - skipped) for start, end in event.pasted if end > skipped)
            question = replace(self._question(text, pasted, event.is_edit), think=bool(name))
            if self.replying:
                self._waiting.add(Queued(question, event.put_back))
            else:
                self.reply_to(question, event.put_back)
        elif name in ACTIONS:
            self.action_run(name, argument, if_refused=event.put_back)
        else:
            self.notify(f"There is no /{name}. /help lists the commands.", severity="warning")
            event.put_back()

    def on_text_area_changed(self) -> None:
        if self.composer.text:  # sending empties it, and must not cancel the work on what was sent
            self._anticipate()

    def on_citation_opened(self, event: Citation.Opened) -> None:
        attempt(self, self._show_source(event.source))
        if not self.private:
            question, asked_in = self.transcript.question_behind(event.citation)
            attempt(self, result_of(self._assistant.training.note_opened, question, event.source.id, asked_in))

    def on_status_line_rang(self, event: StatusLine.Rang) -> None:
        self.query_one(Bell).show(event.reminders)

    def on_status_line_woke(self) -> None:
        attempt(self, self._greet_after_sleep())

    def action_stop(self) -> None:
        if self.dictating.cancel():
            return
        if self.replying:
            self._waiting.put_all_back()
            self._assistant.chat.stop()
        else:
            self.attach(None)
            self.composer.leave_edit()
            self.composer.focus()

    def action_scroll_transcript(self, pages: int) -> None:
        self.transcript.scroll_relative(y=pages * (self.transcript.size.height - 2))

    def action_run(self, name: str, argument: str = "", if_refused: Callable[[], None] = lambda: None) -> None:
        if name not in HARMLESS_WHILE_REPLYING and self._refuse_while_replying():
            if_refused()
        elif ACTIONS[name].needs_argument and not argument:
            self.composer.begin(f"/{name} {self.composer.text}")
        else:
            run: Callable[..., Awaitable[None]] = getattr(self._actions, f"{name}_" if iskeyword(name) else name)
            attempt(self, run(argument) if ACTIONS[name].argument else run(), on_failure=if_refused)

    def _question(self, text: str, pasted: tuple[tuple[int, int], ...], is_edit: bool) -> Question:
        material = tuple(span for span in pasted if is_material(text[slice(*span)]))
        short = tuple(span for span in pasted if span not in material)
        redo: Literal["edit"] | None = "edit" if is_edit else None
        question = Question(text, self.conversation, pasted=material, short_pastes=short, redo=redo)
        return replace(question, save=not self.private, can_consent=True)

    def _anticipate(self) -> None:
        text = self.composer.text.lstrip()
        if not (self.replying or self.attached or text.startswith("/")):
            self._assistant.chat.anticipate(
                self._question(text, self.composer.pasted_in(text), self.composer.is_editing)
            )

    async def _start(self) -> None:
        attempt(self, result_of(self._assistant.chat.warm_up))
        await self.reload()
        if self._assistant.opened_with_recovery_code:
            await self._actions.tell(vault_actions.set_passphrase)
        self._nights_told = {night.id for night in await result_of(self._assistant.sleep.journal, 1)}
        await self._greet_after_sleep()
        await result_of(self._assistant.sleep.schedule)
        self.index()

    async def switch_to(self, conversation: str, *, private: bool = False) -> None:
        self.conversation, self.private = conversation, private
        self.set_class(private, "private")
        self.composer.leave_edit()
        self.attach(None)
        await self.transcript.load(conversation, private)
        await self._show_title()
        attempt(self, result_of(self._assistant.chat.enter, conversation))

    def attach(self, path: str | None) -> None:
        self.attached = path
        self.composer.border_subtitle = (
            Content(printable(f"With {Path(path).name} · Esc takes it off")) if path else None
        )

    def index(self) -> None:
        """The status line shows how far it is."""
        attempt(self, result_of(list, self._assistant.imports.index()))

    async def reload(self) -> None:
        await self.switch_to(self.conversation, private=self.private)

    async def _show_title(self) -> None:
        titles = {found.id: found.title for found in await result_of(self._assistant.chat.conversations)}
        title = "Private: nothing is stored" if self.private else titles.get(self.conversation, "New conversation")
        for line in self.query("#title").results(Static):  # a lock may have taken the screen down meanwhile
            line.update(f"Dormouse · {printable(title)}")

    async def _show_source(self, source: Message | Note) -> None:
        around = (
            await result_of(self._assistant.chat.messages, source.conversation) if isinstance(source, Message) else []
        )
        await self.app.push_screen(SourceDialog(source, around))

    async def sleep(self) -> bool:
        """Returns whether it finished, and was not woken."""
        [report] = [event async for event in events_of(self._assistant.sleep.run) if isinstance(event, SleepReport)]
        self._nights_told |= {night.id for night in await result_of(self._assistant.sleep.journal, 1)}
        await self.transcript.note(sleep_outcome(report))
        return not report.pending

    async def _greet_after_sleep(self) -> None:
        """A return is a good moment for the day's brief, for news, and for one question."""
        if self.replying or self.private:
            return
        if brief := await result_of(self._assistant.brief.first_today, local_zone_name()):
            await self.transcript.append(BriefCard(brief))
        for night in await result_of(self._assistant.sleep.journal, 1):
            if night.id not in self._nights_told:
                self._nights_told.add(night.id)
                await self.transcript.note(f"While you were away: {night_outcome(night)}. /journal shows it.")
        if not self._has_asked and (doubt := await result_of(self._assistant.sleep.open_question)):
            self._has_asked = True
            await self.transcript.append(Doubt(self._assistant, doubt))

    def _refuse_while_replying(self) -> bool:
        if self.replying:
            self.notify(f"Wait for the reply, or stop it with {' or '.join(self.keys['stop'])}.", markup=False)
        return self.replying

    async def _with_attachment(self, question: Question, if_refused: Callable[[], None]) -> Question:
        if not (path := self.attached) or question.redo == "retry":
            return question
        self.attach(None)
        try:
            attachment = await result_of(self._assistant.imports.attachment, path, question.text)
        except EXPECTED_ERRORS:
            if_refused()
            raise
        return question.with_material(attachment.text, attachment.private)

    def reply_to(self, question: Question, if_refused: Callable[[], None] = lambda: None) -> None:
        async def reply() -> None:
            queued = None
            try:
                wish = await self.transcript.play(await self._with_attachment(question, if_refused), if_refused)
                await self._show_title()
                queued = None if wish else self._waiting.take()
            finally:
                self.replying = False
                if not queued and self.is_attached:  # they may build on a reply that never came
                    self._waiting.put_all_back()
            if queued:
                self.reply_to(*queued)
            elif not wish:
                self._anticipate()
            elif not await self.forget(wish):
                if_refused()

        self.replying = True
        attempt(self, reply())

    async def forget(self, request: ForgetRequest) -> bool:
        if erased := await forget_after_preview(self, self._assistant, request):
            await self.reload()
        return erased
