"""All that a front end can ask of Dormouse. `LocalAssistant` and `AttachedAssistant` both implement it.

Any thread may call any method. Arguments and results survive JSON, so that a call can cross to another process. A
method that takes long is a generator, and does its work as its events are read.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Protocol, Self

if TYPE_CHECKING:  # an attached command must not wait for the core to be imported
    from collections.abc import Collection, Generator, Iterator, Sequence
    from datetime import datetime

    from assistant.app.brief_contents import Brief
    from assistant.app.browsing import Details, Filter, Person
    from assistant.chat.events import ChatEvent, Consent, Notice, Question, Recollection, Status, Words
    from assistant.forgetting.plan import ForgetPlan, Preview
    from assistant.forgetting.request import ForgetRequest
    from assistant.importing.attachment import Attachment
    from assistant.importing.folder_state import WatchedFolder
    from assistant.importing.private_sources import PrivateSource
    from assistant.importing.reports import Import, ImportReport, ImportRequest
    from assistant.learning.controls import EnvironmentReport
    from assistant.learning.teaching import TeachReport
    from assistant.memory.conversations import Conversation
    from assistant.memory.curation import Act
    from assistant.recall.hit import Hit
    from assistant.sharing.clients import Client, LogEntry
    from assistant.sharing.completion import Completion, CompletionRequest
    from assistant.sharing.shared import Shared
    from assistant.sleep.journal import JournalLine, Night
    from assistant.sleep.sleeper import SleepReport
    from assistant.tools.agenda_entry import AgendaEntry
    from assistant.tools.servers.registered import ToolServer
    from assistant.training.adapters import Adapter
    from assistant.training.course import TrainReport
    from assistant.vault.drafts import Draft
    from models.progress import Progress
    from storage.records import Advice, Experience, Fact, Message, Record, Reminder
    from storage.rows import Copy


class Assistant(ABC):
    """One front end's use of an open vault. Close it, or use it in a `with` block."""

    chat: ChatPart
    memory: MemoryPart
    forgetting: ForgettingPart
    sleep: SleepPart
    reminders: RemindersPart
    brief: BriefPart
    tools: ToolsPart
    learning: LearningPart
    training: TrainingPart
    imports: ImportsPart
    watching: WatchingPart
    vault: VaultPart
    clients: ClientsPart
    access: AccessPart

    is_attached: bool  # whether another process held the vault when this front end came
    opened_with_recovery_code: bool

    @abstractmethod
    def status(self) -> Status:
        """Returns what the status line shows."""

    @abstractmethod
    def seal(self, draft: Draft) -> bytes:
        """Encrypts a draft, so that the app can keep it while the vault is locked."""

    @abstractmethod
    def unseal(self, box: bytes) -> Draft | None:
        """Decrypts a sealed draft. Returns None if another vault has replaced the vault that sealed it."""

    @abstractmethod
    def close(self) -> None:
        """Drops the keys, the index and all that the model has read."""

    @abstractmethod
    def sleep_and_close(self, minutes: float) -> None:
        """Gives pending sleep up to `minutes` before closing, unless the battery or the load forbids sleeping."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ChatPart(Protocol):
    def ask(self, question: Question) -> Generator[ChatEvent, None, None]:
        """Takes one turn of a conversation."""

    def anticipate(self, draft: Question) -> None:
        """Starts recalling and reading for a message that is still being typed. Returns at once, and stores nothing."""

    def consent(self, id_: str, consent: Consent) -> None:
        """Gives the user's answer to a `ConsentAsked`. One that comes too late is ignored."""

    def stop(self) -> None:
        """Ends this front end's reply. The words so far are kept."""

    def enter(self, conversation: str) -> None:
        """Has the model read `conversation` ahead of its next message, and lets go of the previous conversation."""

    def conversations(self, search: str = "") -> list[Conversation]:
        """Lists the conversations that hold every word of `search`, newest first."""

    def messages(self, conversation: str) -> list[Message]:
        """Lists a conversation's messages, oldest first."""

    def mark_read(self, conversation: str) -> None:
        """Notes that the user has seen a scheduled prompt's answer. `enter` does that too."""

    def rename(self, conversation: str, title: str) -> None:
        """Gives a stored conversation a title."""

    def use_model(self, model: str) -> None:
        """Switches to another chat model, for all front ends, until the vault is closed. Stops any reply or sleep."""

    def persona(self) -> str:
        """Returns the user's standing instructions, which open every prompt of chat."""

    def set_persona(self, text: str) -> None:
        """Replaces the standing instructions. An empty text removes them."""

    def warm_up(self) -> None:
        """Loads all that the first reply will need. `status` names the step meanwhile."""

    def unload_if_idle(self, minutes: float) -> None:
        """Unloads the chat model, if nobody has used it for `minutes`."""


class MemoryPart(Protocol):
    def recall(
        self,
        text: str,
        limit: int = 10,
        kind: str | None = None,
        at: datetime | None = None,
        asked_before: Sequence[str] = (),
    ) -> list[Hit]:
        """Returns the relevant memories, best first. `asked_before` are the queries that `text` follows up."""

    def recollections(self, ids: Collection[str]) -> list[Recollection]:
        """Returns the records with these ids that still exist, each with the messages on which it rests."""

    def browse(self, wanted: Filter | None = None) -> list[Record]:
        """Lists the memories that pass the filter, oldest first."""

    def details(self, record_id: str) -> Details | None:
        """Returns a record with its sources and its history."""

    def people(self) -> list[Person]:
        """Lists the subjects of facts: the user first, then by how much is known of each."""

    def timeline(self) -> list[tuple[str, Record]]:
        """Lists dated facts and the months' summaries, newest first, each with its ISO day, month or year."""

    def profile(self) -> list[Fact]:
        """Lists the facts that are in every prompt."""

    def remember(self, text: str, private: bool = False) -> Fact:
        """Stores a message and a pinned fact. Keywords find them at once, and their meaning after `imports.index`."""

    def edit_fact(self, fact_id: str, text: str) -> Fact:
        """Replaces a fact with the user's own wording, and returns the new fact."""

    def act(self, record_id: str, what: Act) -> None:
        """Records the user's ruling on a fact or an insight."""

    def mark_private(self, ids: Collection[str], private: bool = True) -> None:
        """Marks these records private, which keeps them from all clients, with anything that could give them away."""

    def export(self) -> list[Record]:
        """Returns every record, bookkeeping included."""


class ForgettingPart(Protocol):
    def plan(self, request: ForgetRequest, keep: Collection[str] | None = None) -> ForgetPlan:
        """Works out what would go, and erases nothing. `keep` narrows the facts that the plan offers to keep."""

    def erase(self, request: ForgetRequest, keep: Collection[str] = (), shown: Preview | None = None) -> ForgetPlan:
        """Erases for good. Of the facts that the plan offers to keep, only those in `keep` stay.

        Raises MoreToErase rather than go beyond the preview `shown`. The records leave the disk at `purge`, at `close`
        or, after a crash, at the next start.
        """

    def purge(self) -> Iterator[Progress]:
        """Takes erased records off the disk. Everything else can be used meanwhile."""


class SleepPart(Protocol):
    def run(self, minutes: float | None = None) -> Iterator[Progress | SleepReport]:
        """Sleeps until nothing is pending, `minutes` have passed or `wake` is called."""

    def practise(self) -> Iterator[Progress | SleepReport]:
        """Runs only the steps that try out what was taught, until they are done or `wake` is called."""

    def schedule(self) -> None:
        """Starts sleeping whenever the user is idle, ringing reminders, and running scheduled prompts and backups."""

    def wake(self) -> None:
        """Says that the user is here, which ends training, and any sleep that no other front end asked for."""

    def journal(self, most: int = 20) -> list[Night]:
        """Lists what the last sleeps changed, newest first."""

    def open_question(self) -> JournalLine | None:
        """Returns the newest doubt that sleep has left for the user to settle."""

    def undo(self, ids: Collection[str]) -> int:
        """Undoes changes, or whole sleeps, for good. Returns how many changes that was."""

    def discard_derived(self) -> int:
        """Drops all that sleep made, for the next sleep to make again. Returns how many records went."""


class RemindersPart(Protocol):
    def upcoming(self) -> list[Reminder]:
        """Lists the reminders, the next one first."""

    def agenda(self, days: int, zone: str | None = None) -> list[AgendaEntry]:
        """Lists the reminders, appointments and dated facts of `days` days from today, by `zone`'s clock."""

    def ring_what_is_due(self) -> None:
        """Marks the reminders whose time has come as ringing."""

    def ringing(self) -> tuple[Reminder, ...]:
        """Lists the reminders that are due, and that the user has not answered."""

    def acknowledge(self, ids: Collection[str], zone: str | None = None) -> None:
        """Ends the ringing. A reminder that repeats is set for its next time, from now on by `zone`'s clock."""

    def snooze(self, ids: Collection[str]) -> None:
        """Puts ringing reminders off for a few minutes."""


class BriefPart(Protocol):
    def today(self, zone: str | None = None) -> Brief:
        """Returns the day's brief, by `zone`'s clock."""

    def first_today(self, zone: str | None = None) -> Brief | None:
        """Returns the brief once a day, and only if it has something to say."""


class ToolsPart(Protocol):
    def listed(self) -> list[ToolServer]:
        """Lists the user's tool servers, with the values of their settings hidden."""

    def add(self, server: ToolServer) -> int:
        """Starts a server to learn its tools, stores it, and returns the number of tools."""

    def remove(self, name: str) -> None:
        """Removes a server, with its command, its settings and what it was allowed."""

    def switch(self, name: str, on: bool) -> None:
        """Switches a server, or the tool SERVER.TOOL. What is switched off is no longer always allowed."""


class LearningPart(Protocol):
    def teach(self, source: str) -> TeachReport:
        """Stores the tasks and answers in a file. They serve as examples at once, and sleep practises them."""

    def teach_lines(self, text: str) -> TeachReport:
        """Does what `teach` does, with the file's text."""

    def rate(self, reply_id: str, good: bool) -> Experience:
        """Stores the user's verdict on a reply as a case."""

    def environments(self) -> list[EnvironmentReport]:
        """Lists the kinds of task and what was learnt of each, the kind with the newest case first."""

    def switch(self, advice_id: str, on: bool) -> None:
        """Allows or stops the use of a template, a lesson or a skill."""

    def edit(self, advice_id: str, text: str) -> Advice:
        """Rewords a piece of advice. The new words are used once they pass a trial."""


class TrainingPart(Protocol):
    def train(self, minutes: float) -> Iterator[Progress | Notice | TrainReport]:
        """Makes the missing examples, trains an adapter for `minutes`, and adopts it if it passes the gate.

        `sleep.wake` ends the training.
        """

    def adapters(self) -> list[Adapter]:
        """Lists the trained adapters, oldest first."""

    def use(self, number: int | None) -> None:
        """Puts an adapter to use. None switches adapters off."""

    def roll_back(self) -> int | None:
        """Goes back to the adapter before the current adapter, or to none, and returns its number."""

    def note_opened(self, question: str, cited_id: str, asked_in: str | None = None) -> None:
        """Notes that the user opened this citation for this search or message, as a hint to the ranking."""


class ImportsPart(Protocol):
    def add(self, request: ImportRequest) -> Iterator[Progress | ImportReport]:
        """Imports a file, a folder or a zip. Keywords find the records at once, and their meaning after `index`."""

    def listed(self) -> list[Import]:
        """Lists the imports of which something is still there."""

    def private_sources(self) -> list[PrivateSource]:
        """Lists the folders, files and conversations that stay private at every import."""

    def attachment(self, path: str, request: str) -> Attachment:
        """Reads the parts of a file that best match `request`, as material for one message. Stores nothing."""

    def index(self) -> Iterator[Progress]:
        """Gives vectors to the records that have none, newest first, and pauses for replies."""


class WatchingPart(Protocol):
    """`sleep.schedule` starts the watching, and `sleep.run` catches up first."""

    def listed(self) -> list[WatchedFolder]:
        """Lists the watched folders, each with its trouble if it has any."""

    def add(self, folder: WatchedFolder) -> Iterator[Progress | ImportReport]:
        """Watches a folder, and imports it."""

    def remove(self, path: str) -> None:
        """Stops watching a folder. What came from it stays."""


class VaultPart(Protocol):
    def check(self) -> list[str]:
        """Lists any damage short of what would have stopped the vault from opening."""

    def verify(self, secret: str) -> None:
        """Raises WrongPassphrase unless `secret` is the passphrase or the recovery code."""

    def change_passphrase(self, passphrase: str, recovery_code: str) -> list[str]:
        """Replaces both secrets. Returns warnings about what could not be done as well."""

    def keep_in_keyring(self, passphrase: str) -> None:
        """Verifies the passphrase, and stores it in the system's keyring."""

    def backups(self) -> list[Copy]:
        """Lists the known backups, oldest first. Any may have been moved or deleted since."""

    def lacks_a_backup(self) -> bool:
        """Whether the vault holds something and has never been backed up."""

    def backup_folder(self) -> str:
        """Returns the folder into which backups go unless another is named."""

    def back_up(self, target: str | None = None) -> Copy:
        """Writes and verifies a backup. `target` is a new file, or a folder."""

    def back_up_if_due(self) -> Copy | None:
        """Makes the scheduled backup, if one is due. `status` reports a failure."""


class ClientsPart(Protocol):
    def listed(self) -> list[Client]:
        """Lists the programs that have a token."""

    def add(self, name: str, may_write: bool = False) -> str:
        """Makes a client, and returns its token, which is not stored and cannot be shown again."""

    def revoke(self, name: str) -> None:
        """Ends a client's token at once."""

    def log(self, name: str | None = None, most: int = 20) -> list[LogEntry]:
        """Lists what one client, or every client, was handed, newest first."""


class AccessPart(Protocol):
    """All that a client can do. Each method takes the client's token, or None from a caller that has the passphrase."""

    def recall(self, token: str | None, query: str, limit: int = 10) -> list[Shared]:
        """Searches the memories that are not marked private, and logs what is handed out."""

    def profile(self, token: str | None) -> list[Shared]:
        """Returns the profile without the facts that are marked private, and logs what is handed out."""

    def remember(self, token: str | None, text: str) -> Shared:
        """Stores a fact as the client's. It stays out of the profile until the user vouches for it."""

    def client(self, token: str | None) -> Client:
        """Returns the client that holds the token. Like every method here, raises UnknownToken if none does."""

    def chat(
        self, token: str | None, request: CompletionRequest
    ) -> Generator[Progress | Words | Completion, None, None]:
        """Answers the last message of a client's chat, and logs what the reply drew on."""
