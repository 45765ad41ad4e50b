"""What each of ACTIONS does, as a method of the same name."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.widgets import Static

from assistant import (
    MOST_DAYS,
    USUAL_DAYS,
    Assistant,
    ForgetRequest,
    ImportRequest,
    InputError,
    ModelSetup,
    Question,
    Recollection,
    VaultPart,
    WatchedFolder,
    load_settings,
    local_zone_name,
    new_id,
)
from tui import vault_actions
from tui.background import attempt, result_of
from tui.clipboard import copy_to_system
from tui.paths import typed_path
from tui.printable import printable
from tui.screens.browser.screen import BrowserScreen
from tui.screens.choice import ChoiceDialog
from tui.screens.conversations import ConversationsDialog
from tui.screens.forget_what import ForgetWhatDialog
from tui.screens.help import HelpDialog
from tui.screens.import_what import ImportWhatDialog
from tui.screens.importing import ImportDialog
from tui.screens.model import ModelScreen
from tui.screens.persona import PersonaDialog
from tui.screens.tools import ToolsDialog
from tui.screens.watching import WatchDialog
from tui.widgets.brief_card import BriefCard
from tui.widgets.citation import Citation
from tui.widgets.doubt import Doubt
from tui.wording import NO_TOOLS, agenda_text, import_outcome, reminder_line, sleep_needed, teach_outcome

if TYPE_CHECKING:
    from tui.screens.chat import ChatScreen

RECALLED = 8
APPROVED = "Marked as good. It will be an example for tasks like it."
FAULTED = "Marked as wrong. Say how it should be, as in “no, like this: …”."
LONG_FILE = "That file is long, so the model will read the parts that best match your next message."
KEPT_AS_NOTES = " All of it is among your notes now, for later questions. /import can undo that."
SLEEP_FIRST = "Dormouse has not yet slept on all that you told it. It can finish that, and then quit by itself."


class ChatActions:
    def __init__(self, chat: "ChatScreen", assistant: Assistant) -> None:
        self._chat = chat
        self._assistant = assistant

    async def remember(self, text: str) -> None:
        if self._refuse_in_private("remember"):
            return
        fact = await result_of(self._assistant.memory.remember, text)
        await self._chat.transcript.note(f"Remembered: {fact.text}")
        self._chat.index()

    async def recall(self, text: str) -> None:
        hits = await result_of(self._assistant.memory.recall, text, RECALLED)
        found = await result_of(self._assistant.memory.recollections, [hit.record.id for hit in hits])
        await self._chat.transcript.note(f"{'Found' if hits else 'Nothing found'} for “{text}”")
        for hit, memory in zip(hits, found, strict=False):
            await self._chat.transcript.append(
                Citation(Recollection(hit.record, hit.text, memory.evidence, hit.why), text)
            )

    async def forget(self, text: str) -> None:
        if text:
            await self._chat.forget(ForgetRequest(matching=text))
        elif chosen := await self._chat.app.push_screen_wait(ForgetWhatDialog(self._assistant)):
            await self._chat.forget(chosen)

    async def import_(self, text: str) -> None:
        if self._refuse_in_private("import"):
            return
        app = self._chat.app
        chosen: str | ForgetRequest | None = text
        if not text:
            chosen = await app.push_screen_wait(ImportWhatDialog(await result_of(self._assistant.imports.listed)))
        if isinstance(chosen, ForgetRequest):
            await self._chat.forget(chosen)
        elif chosen:
            if report := await app.push_screen_wait(ImportDialog(self._assistant, typed_path(chosen))):
                needed = sleep_needed(await result_of(self._assistant.status))
                await self._chat.transcript.note(f"{import_outcome(report)} {needed}")
            self._chat.index()

    async def watch(self, text: str) -> None:
        if self._refuse_in_private("watch"):
            return
        app, watching = self._chat.app, self._assistant.watching
        chosen: str | WatchedFolder | None = text
        if not text:
            chosen = await app.push_screen_wait(WatchDialog(await result_of(watching.listed)))
        if isinstance(chosen, WatchedFolder):
            await result_of(watching.remove, chosen.path)
            await self._chat.transcript.note(f"{chosen.path} is no longer watched. What came from it stays in memory.")
        elif chosen:
            path = typed_path(chosen)
            report = await app.push_screen_wait(ImportDialog(self._assistant, path, watches=True))
            if report:
                await self._chat.transcript.note(f"{import_outcome(report)} It is watched from now on.")
            self._chat.index()

    async def dictate(self) -> None:
        await self._chat.dictating.toggle()

    async def attach(self, text: str) -> None:
        """What the model is not shown of a long file can be recalled later, unless nothing is to be stored."""
        path, imports = typed_path(text), self._assistant.imports
        attachment = await result_of(imports.attachment, path, "")
        self._chat.attach(path)
        if not attachment.whole:
            if stored := attachment.importable and not self._chat.private:
                await result_of(list, imports.add(ImportRequest(path)))
                self._chat.index()
            await self._chat.transcript.note(LONG_FILE + KEPT_AS_NOTES * stored)

    async def good(self, good: bool = True) -> None:
        reply = self._chat.transcript.last("assistant")
        if not reply:
            self._chat.notify("There is no reply to rate yet.")
            return
        await result_of(self._assistant.learning.rate, reply.id, good)
        await self._chat.transcript.note(APPROVED if good else FAULTED)

    async def bad(self) -> None:
        await self.good(good=False)

    async def teach(self, path: str) -> None:
        if self._refuse_in_private("teach"):
            return
        report = await result_of(self._assistant.learning.teach, typed_path(path))
        await self._chat.transcript.note(
            f"{teach_outcome(report)} They serve as examples now, and sleep will practise them."
        )
        self._chat.index()

    async def learnt(self) -> None:
        await self.memories("learnt")

    async def tools(self) -> None:
        if servers := await result_of(self._assistant.tools.listed):
            await self._chat.app.push_screen(ToolsDialog(self._assistant.tools, servers))
        else:
            await self._chat.transcript.note(NO_TOOLS)

    async def reminders(self) -> None:
        reminders = await result_of(self._assistant.reminders.upcoming)
        for line in [reminder_line(reminder) for reminder in reminders] or ["You have no reminders."]:
            await self._chat.transcript.note(line)

    async def agenda(self, days: str) -> None:
        if days and not (days.isdecimal() and len(days) < 4 and 1 <= int(days) <= MOST_DAYS):
            raise InputError(f"Give a number of days from 1 to {MOST_DAYS}, as in /agenda 14.")
        count = int(days or USUAL_DAYS)
        found = await result_of(self._assistant.reminders.agenda, count, local_zone_name())
        await self._chat.transcript.append(Static(agenda_text(found, count), classes="note", markup=False))

    async def brief(self) -> None:
        brief = await result_of(self._assistant.brief.today, local_zone_name())
        await self._chat.transcript.append(BriefCard(brief))
        if brief.question and not any(shown.display for shown in self._chat.query(Doubt)):
            await self._chat.transcript.append(Doubt(self._assistant, brief.question))

    async def yes(self) -> None:
        if not ((last := self._chat.transcript.last("assistant")) and last.awaits == "yes"):
            raise InputError("Nothing is waiting for a yes.")
        self._chat.reply_to(Question("yes", self._chat.conversation, save=not self._chat.private))

    async def sleep(self) -> None:
        await self._chat.sleep()

    async def memories(self, page: str = "memories") -> None:
        if await self._chat.app.push_screen_wait(BrowserScreen(self._assistant, page)):
            await self._chat.reload()

    async def journal(self) -> None:
        await self.memories("journal")

    async def new(self) -> None:
        await self._chat.switch_to(new_id())

    async def private(self) -> None:
        await self._chat.switch_to(new_id(), private=True)

    async def conversations(self) -> None:
        dialog = ConversationsDialog(self._assistant)
        if chosen := await self._chat.app.push_screen_wait(dialog):
            await self._chat.switch_to(chosen.id)
        elif dialog.changed_anything:
            await self._chat.reload()

    async def retry(self) -> None:
        again = Question("", self._chat.conversation, redo="retry", save=not self._chat.private, can_consent=True)
        self._chat.reply_to(again)

    async def edit(self) -> None:
        if message := self._chat.transcript.last("user"):
            self._chat.composer.begin_edit(message)
        else:
            self._chat.notify("There is no message to edit yet.")

    async def copy(self) -> None:
        if not (reply := self._chat.transcript.last("assistant")):
            self._chat.notify("There is no reply to copy yet.")
            return
        copied = await result_of(copy_to_system, text := printable(reply.text))
        self._chat.app.copy_to_clipboard(text)  # OSC 52, to which no terminal answers
        self._chat.notify("Copied the last reply." if copied else "Asked the terminal to copy the reply. Not all can.")

    async def lock(self) -> None:
        await self._chat.app.run_action("lock")

    async def backup(self) -> None:
        await self.tell(vault_actions.back_up)

    async def passphrase(self) -> None:
        await self.tell(vault_actions.change_passphrase)

    async def keyring(self) -> None:
        await self.tell(vault_actions.toggle_keyring)

    async def model(self, name: str) -> None:
        settings = await result_of(load_settings)
        setup = ModelSetup.of(settings)
        model = await result_of(setup.setting_for, name.strip("'\"")) if name else settings.model
        screen = ModelScreen(setup, model, "Model", at_once=bool(name), optional=True)
        if chosen := await self._chat.app.push_screen_wait(screen):
            await result_of(self._assistant.chat.use_model, chosen)
            await self._chat.transcript.note(f"The model is now {(await result_of(self._assistant.status)).model}.")
            attempt(self._chat, result_of(self._assistant.chat.enter, self._chat.conversation))

    async def persona(self, addition: str) -> None:
        if self._refuse_in_private("persona"):
            return
        text = f"{await result_of(self._assistant.chat.persona)}\n{addition}".strip()
        if (saved := await self._chat.app.push_screen_wait(PersonaDialog(self._assistant, text))) is not None:
            await self._chat.transcript.note(f"Your standing instructions are {'saved' if saved else 'removed'}.")

    async def theme(self) -> None:
        self._chat.app.search_themes()

    async def help(self) -> None:
        await self._chat.app.push_screen(HelpDialog(self._chat.keys))

    async def quit(self) -> None:
        status = await result_of(self._assistant.status)
        choice: str | None = "now"
        if (status.backlog or status.sleep) and not self._chat.replying:
            dialog = ChoiceDialog(SLEEP_FIRST, now="Quit now", later="Sleep, then quit")
            choice = await self._chat.app.push_screen_wait(dialog)
        if choice == "now" or (choice == "later" and await self._chat.sleep()):
            self._chat.app.exit()

    async def tell(self, work: Callable[[App[Any], VaultPart], Awaitable[list[str]]]) -> None:
        for outcome in await work(self._chat.app, self._assistant.vault):
            await self._chat.transcript.note(outcome)

    def _refuse_in_private(self, name: str) -> bool:
        if self._chat.private:
            self._chat.notify(f"A private conversation stores nothing. Use /{name} in another one.", severity="warning")
        return self._chat.private
