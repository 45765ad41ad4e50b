"""The main screen: a conversation, and the actions on it."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widgets import Footer, Static

from assistant import Assistant, Custodian, Draft, ForgetRequest, Message, Question, Recollection, SleepReport
from tui import custody
from tui.actions import ACTIONS, parse_command
from tui.background import attempt, events_of, result_of
from tui.printable import printable
from tui.screens.browser.screen import BrowserScreen
from tui.screens.choice import ChoiceDialog
from tui.screens.conversations import ConversationsDialog
from tui.screens.forget import forget_after_preview
from tui.screens.forget_what import ForgetWhatDialog
from tui.screens.help import HelpDialog
from tui.screens.source import SourceDialog
from tui.widgets.bell import Bell
from tui.widgets.citation import Citation
from tui.widgets.completions import Completions
from tui.widgets.composer import Composer
from tui.widgets.doubt import Doubt
from tui.widgets.status_line import StatusLine
from tui.widgets.transcript import Transcript
from tui.wording import night_outcome, reminder_line, sleep_outcome, teach_outcome

RECALLED = 8
APPROVED = "Marked as good. It will be an example for tasks like it."
FAULTED = "Marked as wrong. Say how it should be, as in “no, like this: …”."
HARMLESS_WHILE_REPLYING = {"copy", "help", "lock", "quit", "theme"}


class ChatScreen(Screen[None]):
    AUTO_FOCUS = "Composer"
    DEFAULT_CSS = """
    ChatScreen #title { height: 1; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
    ChatScreen.private #title { background: $accent 40%; }
    """

    def __init__(self, assistant: Assistant, keys: dict[str, list[str]], resumed: Draft | None = None) -> None:
        super().__init__()
        self._assistant = assistant
        self._keys = keys
        self._resumed = resumed or Draft(assistant.new_conversation())
        self._conversation, self._private = self._resumed.conversation, self._resumed.private
        self.replying = False
        self._nights_told: set[str] = set()
        self._has_asked = False
        self._transcript = Transcript(assistant)
        self._completions = Completions()
        self._composer = Composer(keys, self._completions)
        for key in keys["stop"]:
            self._bindings.bind(key, "stop", "Stop", show=False)
        self._bindings.bind("pageup", "scroll_transcript(-1)", show=False, priority=True)
        self._bindings.bind("pagedown", "scroll_transcript(1)", show=False, priority=True)
        for action in ACTIONS.values():
            for key in keys[action.name]:
                shown = bool(action.footer) and key == keys[action.name][0]
                self._bindings.bind(key, f"run({action.name!r})", action.footer, show=shown, priority=True)

    @property
    def draft(self) -> Draft:
        return Draft(self._conversation, self._private, self._composer.text, self._composer.pastes)

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        yield self._transcript
        yield Bell(self._assistant.alarm)
        yield self._completions
        yield self._composer
        yield StatusLine(self._assistant)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._composer.resume(self._resumed.text, self._resumed.pastes)
        attempt(self, self._start())

    def on_composer_submitted(self, event: Composer.Submitted) -> None:
        command = parse_command(event.text)
        if command and command[0] in ACTIONS:
            self.action_run(*command, if_refused=event.put_back)
        elif command:
            self.notify(f"There is no /{command[0]}. /help lists the commands.", severity="warning")
            event.put_back()
        elif self._refuse_while_replying():
            event.put_back()
        else:
            self._reply_to(self._question(event.text, event.pasted, event.is_edit), event.put_back)

    def on_text_area_changed(self) -> None:
        if self._composer.text:  # sending empties it, and must not cancel the work on what was sent
            self._anticipate()

    def on_citation_opened(self, event: Citation.Opened) -> None:
        attempt(self, self._show_source(event.message))

    def on_status_line_rang(self, event: StatusLine.Rang) -> None:
        self.query_one(Bell).show(event.reminders)

    def on_status_line_woke(self) -> None:
        attempt(self, self._greet_after_sleep())

    def action_stop(self) -> None:
        if self.replying:
            self._assistant.stop()
        else:
            self._composer.leave_edit()
            self._composer.focus()

    def action_scroll_transcript(self, pages: int) -> None:
        self._transcript.scroll_relative(y=pages * (self._transcript.size.height - 2))

    def action_run(self, name: str, argument: str = "", if_refused: Callable[[], None] = lambda: None) -> None:
        if name not in HARMLESS_WHILE_REPLYING and self._refuse_while_replying():
            if_refused()
        elif ACTIONS[name].needs_argument and not argument:
            self._composer.begin(f"/{name} {self._composer.text}")
        else:
            run: Callable[..., Awaitable[None]] = getattr(self, f"_do_{name}")
            attempt(self, run(argument) if ACTIONS[name].argument else run(), on_failure=if_refused)

    def _question(self, text: str, pasted: tuple[tuple[int, int], ...], is_edit: bool) -> Question:
        return Question(
            text, self._conversation, pasted=pasted, redo="edit" if is_edit else None, save=not self._private
        )

    def _anticipate(self) -> None:
        text = self._composer.text.lstrip()
        if not (self.replying or text.startswith("/")):
            self._assistant.anticipate(self._question(text, self._composer.pasted_in(text), self._composer.is_editing))

    async def _start(self) -> None:
        attempt(self, result_of(self._assistant.warm_up))
        await self._show(self._conversation, private=self._private)
        if self._assistant.custodian.opened_with_recovery_code:
            await self._tell(custody.set_passphrase)
        self._nights_told = {night.id for night in await result_of(self._assistant.journal, 1)}
        await self._greet_after_sleep()
        await result_of(self._assistant.sleep_when_idle)

    async def _show(self, conversation: str, *, private: bool = False) -> None:
        self._conversation, self._private = conversation, private
        self.set_class(private, "private")
        self._composer.leave_edit()
        await self._transcript.load(conversation, private)
        await self._show_title()
        attempt(self, result_of(self._assistant.enter, conversation))

    async def _show_title(self) -> None:
        titles = {found.id: found.title for found in await result_of(self._assistant.conversations)}
        title = "Private: nothing is stored" if self._private else titles.get(self._conversation, "New conversation")
        self.query_one("#title", Static).update(f"Dormouse · {printable(title)}")

    async def _show_source(self, message: Message) -> None:
        conversation = await result_of(self._assistant.messages, message.conversation)
        await self.app.push_screen(SourceDialog(message, conversation))

    async def _sleep(self) -> bool:
        """Returns whether it finished, and was not woken."""
        [report] = [event async for event in events_of(self._assistant.sleep) if isinstance(event, SleepReport)]
        self._nights_told |= {night.id for night in await result_of(self._assistant.journal, 1)}
        await self._transcript.note(sleep_outcome(report))
        return not report.pending

    async def _greet_after_sleep(self) -> None:
        """A return is a good moment for news, and for one question."""
        if self.replying or self._private:
            return
        for night in await result_of(self._assistant.journal, 1):
            if night.id not in self._nights_told:
                self._nights_told.add(night.id)
                await self._transcript.note(f"While you were away: {night_outcome(night)}. /journal shows it.")
        if not self._has_asked and (doubt := await result_of(self._assistant.open_question)):
            self._has_asked = True
            await self._transcript.append(Doubt(self._assistant, doubt))

    def _refuse_while_replying(self) -> bool:
        if self.replying:
            self.notify(f"Wait for the reply, or stop it with {' or '.join(self._keys['stop'])}.", markup=False)
        return self.replying

    def _reply_to(self, question: Question, if_refused: Callable[[], None] = lambda: None) -> None:
        async def reply() -> None:
            try:
                wish = await self._transcript.play(question, if_refused)
                await self._show_title()
            finally:
                self.replying = False
            if not wish:
                self._anticipate()
            elif not await self._forget(wish):
                if_refused()

        self.replying = True
        attempt(self, reply())

    async def _forget(self, request: ForgetRequest) -> bool:
        if erased := await forget_after_preview(self, self._assistant, request):
            await self._show(self._conversation, private=self._private)
        return erased

    async def _tell(self, errand: Callable[[App[Any], Custodian], Awaitable[list[str]]]) -> None:
        for outcome in await errand(self.app, self._assistant.custodian):
            await self._transcript.note(outcome)

    # One method for each of ACTIONS.

    async def _do_remember(self, text: str) -> None:
        if self._private:
            self.notify("A private conversation stores nothing. Use /remember in another one.", severity="warning")
            return
        fact = await result_of(self._assistant.remember, text)
        await self._transcript.note(f"Remembered: {fact.text}")
        attempt(self, result_of(list, self._assistant.index()))

    async def _do_recall(self, text: str) -> None:
        hits = await result_of(self._assistant.recall, text, RECALLED)
        found = await result_of(self._assistant.recollections, [hit.record.id for hit in hits])
        await self._transcript.note(f"{'Found' if hits else 'Nothing found'} for “{text}”")
        for hit, memory in zip(hits, found, strict=False):
            await self._transcript.append(Citation(Recollection(hit.record, hit.text, memory.evidence, hit.why)))

    async def _do_forget(self, text: str) -> None:
        if text:
            await self._forget(ForgetRequest(matching=text))
        elif chosen := await self.app.push_screen_wait(ForgetWhatDialog(self._assistant)):
            await self._forget(chosen)

    async def _do_good(self, good: bool = True) -> None:
        reply = self._transcript.last("assistant")
        if not reply:
            self.notify("There is no reply to rate yet.")
            return
        await result_of(self._assistant.tutor.rate, reply.id, good)
        await self._transcript.note(APPROVED if good else FAULTED)

    async def _do_bad(self) -> None:
        await self._do_good(good=False)

    async def _do_teach(self, path: str) -> None:
        if self._private:
            self.notify("A private conversation stores nothing. Use /teach in another one.", severity="warning")
            return
        report = await result_of(self._assistant.tutor.teach, path.strip("'\""))
        await self._transcript.note(
            f"{teach_outcome(report)} They serve as examples now, and sleep will practise them."
        )
        attempt(self, result_of(list, self._assistant.index()))

    async def _do_learnt(self) -> None:
        await self._do_memories("learnt")

    async def _do_reminders(self) -> None:
        reminders = await result_of(self._assistant.alarm.reminders)
        for line in [reminder_line(reminder) for reminder in reminders] or ["You have no reminders."]:
            await self._transcript.note(line)

    async def _do_sleep(self) -> None:
        await self._sleep()

    async def _do_memories(self, page: str = "memories") -> None:
        if await self.app.push_screen_wait(BrowserScreen(self._assistant, page)):
            await self._show(self._conversation, private=self._private)

    async def _do_journal(self) -> None:
        await self._do_memories("journal")

    async def _do_new(self) -> None:
        await self._show(self._assistant.new_conversation())

    async def _do_private(self) -> None:
        await self._show(self._assistant.new_conversation(), private=True)

    async def _do_conversations(self) -> None:
        dialog = ConversationsDialog(self._assistant)
        if chosen := await self.app.push_screen_wait(dialog):
            await self._show(chosen.id)
        elif dialog.changed_anything:
            await self._show(self._conversation, private=self._private)

    async def _do_retry(self) -> None:
        self._reply_to(Question("", self._conversation, redo="retry", save=not self._private))

    async def _do_edit(self) -> None:
        if message := self._transcript.last("user"):
            self._composer.begin_edit(message)
        else:
            self.notify("There is no message to edit yet.")

    async def _do_copy(self) -> None:
        if reply := self._transcript.last("assistant"):
            self.app.copy_to_clipboard(printable(reply.text))
        self.notify("Copied the last reply." if reply else "There is no reply to copy yet.")

    async def _do_lock(self) -> None:
        await self.app.run_action("lock")

    async def _do_backup(self) -> None:
        await self._tell(custody.back_up)

    async def _do_passphrase(self) -> None:
        await self._tell(custody.change_passphrase)

    async def _do_keyring(self) -> None:
        await self._tell(custody.toggle_keyring)

    async def _do_theme(self) -> None:
        self.app.search_themes()

    async def _do_help(self) -> None:
        await self.app.push_screen(HelpDialog(self._keys))

    async def _do_quit(self) -> None:
        status = await result_of(self._assistant.status)
        choice: str | None = "now"
        if (status.backlog or status.sleep) and not self.replying:
            question = (
                "Dormouse has not yet slept on all that you told it. It can finish that, and then quit by itself."
            )
            choice = await self.app.push_screen_wait(ChoiceDialog(question, now="Quit now", later="Sleep, then quit"))
        if choice == "now" or (choice == "later" and await self._sleep()):
            self.app.exit()
