from dataclasses import dataclass

from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from assistant import EXPECTED_ERRORS, Assistant, Reminder, SignedOut, Status, spell_duration
from tui.background import result_of
from tui.failures import failure
from tui.printable import printable
from tui.wording import counted

POLL_SECONDS = 1.0
LONG_SLEEP_SECONDS = 300


class StatusLine(Static):
    DEFAULT_CSS = (
        "StatusLine { height: 1; padding: 0 1; color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis; }"
    )

    class Woke(Message):
        pass

    @dataclass
    class Rang(Message):
        reminders: tuple[Reminder, ...]

    def __init__(self, assistant: Assistant) -> None:
        super().__init__()
        self._assistant = assistant
        self._shown: Status | None = None

    def on_mount(self) -> None:
        self.call_later(self.poll)
        self.set_interval(POLL_SECONDS, self.poll)

    async def poll(self) -> None:
        try:
            status = await result_of(self._assistant.status)
        except SignedOut:
            await self.app.run_action("lock")
            return
        except EXPECTED_ERRORS as error:  # of the process that holds the vault, which may yet come back
            self._shown = None
            self.update(Content.styled(f"◌ {failure(error)}", "$error"))
            return
        if status == self._shown:
            return
        if status.sleep_failure and not (self._shown and self._shown.sleep_failure):
            self.notify(printable(status.sleep_failure), title="Sleep failed", severity="error", markup=False)
        if status.backup_failure and not (self._shown and self._shown.backup_failure):
            self.notify(printable(status.backup_failure), title="Backup failed", severity="error", markup=False)
        if self._shown and self._shown.sleep and not status.sleep:
            self.post_message(self.Woke())
        if status.ringing != (self._shown.ringing if self._shown else ()):
            self.post_message(self.Rang(status.ringing))
        self._shown = status
        speed = [f"{status.tokens_per_second:.1f} tokens/s"] if status.tokens_per_second else []
        backlog = [f"{status.backlog:,} to sleep on ({_duration(status)}{status.waiting})"] if status.backlog else []
        details = [
            *[f"{counted(status.unread, 'answer')} in /conversations"] * bool(status.unread),
            *["backup failed"] * bool(status.backup_failure),
            *["watched folder missing"] * bool(status.missing_folders),
            *backlog,
            counted(status.memories, "memory"),
            printable(status.model),
            *speed,
        ]
        # First, so that a narrow terminal never cuts it off.
        hosts = [Content.styled(f"⇡ sends to {printable(host)}", "$warning") for host in status.remote_hosts]
        self.update(Content(" · ").join([*hosts, _state(status), *map(Content, details)]))


def _duration(status: Status) -> str:
    return f"{spell_duration(status.backlog_seconds)}, " if status.backlog_seconds >= LONG_SLEEP_SECONDS else ""


def _state(status: Status) -> Content:
    if chore := status.chore:
        return Content.styled(f"◌ {chore.label}… {chore.done / (chore.total or 1):.0%}", "$warning")
    if status.loading:
        return Content.styled(f"◌ {status.loading}…", "$warning")
    if status.sleep:
        return Content.styled(f"☾ asleep: {status.sleep.detail}", "$accent")
    if status.sleep_failure:
        return Content.styled("● awake: sleep failed", "$error")
    return Content.styled("● awake", "$success")
