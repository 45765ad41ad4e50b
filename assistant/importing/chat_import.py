"""Adds exported chats, except the messages that the vault has or was told to forget."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from msgspec.structs import replace

from assistant.importing.conversation import ExportedChat, records_of
from assistant.importing.files import SourceFile
from assistant.importing.job import Job
from assistant.importing.reports import FORGOTTEN, KNOWN
from storage.records import Message, Record, Title, of_kind

# Two chats may share a few messages, such as a greeting that was sent to both.
TELLING_OVERLAP = 5


class ChatImport:
    """Adds the chats of one import."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._taken: set[str] = set()

    def add(self, chat: ExportedChat, file: SourceFile) -> list[str]:
        """Queues a chat's new messages and its title, and retires the branches that the user has left since.

        Returns the ids of the chat's messages.
        """
        job = self._job
        messages, title = self._records_of(chat, file)
        messages, misnamed = self._as_known(messages) if chat.is_among_people else (messages, [])
        conversation = messages[0].conversation
        title = title and replace(title, conversation=conversation)
        private = job.settle_conversation(conversation, job.is_private(file))
        fresh: list[Record] = []
        known: list[Message] = []
        forgotten: set[str | None] = set()
        for message in messages:
            if (stored := job.memory.get(message.id)) or message.id in self._taken:
                job.tally.skipped[KNOWN] += 1
                known += (_redated(one, message, chat) for one in of_kind(filter(None, [stored]), Message))
            elif message.parent in forgotten or self._was_forgotten(message):
                forgotten.add(message.id)
            else:
                fresh.append(replace(message, private=private))
        # A title may give away any of the messages under it.
        if (
            title
            and fresh
            and not forgotten
            and title.conversation not in self._titled
            and not self._was_forgotten(title)
        ):
            self._titled.add(title.conversation)
            fresh.append(title)
        left = [*self._on_other_branches(chat, conversation), *misnamed]
        if any(said.private for said in left) and not job.request.not_private:  # an edit says much the same
            fresh = [replace(one, private=True) if isinstance(one, Message) else one for one in fresh]
        # An older export knows nothing of the newer branch, and so leaves nothing and brings nothing back.
        # But what left only because its file had gone from a watched folder comes back.
        is_back = (
            left or chat.is_among_people or not any(map(job.memory.is_live, job.memory.conversation(conversation)))
        )
        staying = [replace(job.as_asked(said), replaced_in=None if is_back else said.replaced_in) for said in known]
        job.tally.skipped[FORGOTTEN] += len(forgotten)
        self._taken.update(record.id for record in fresh)
        job.intake.hold([*known, *filter(None, [title and job.memory.get(title.id)])])
        job.intake.take(fresh, [job.as_asked(said) for said in left], staying)
        return [message.id for message in messages]

    def _as_known(self, messages: Sequence[Message]) -> tuple[list[Message], list[Message]]:
        """Gives each message the id that it has in the vault, perhaps in a chat that began otherwise.

        Also returns the known messages that have to give way, because the user has now said which speaker they are.
        """
        homes = Counter(home for message in messages for home in self._by_ref[message.ref, message.text])
        home = messages[0].conversation
        if homes and home not in homes and max(homes.values()) >= min(TELLING_OVERLAP, len(messages)):
            [(home, _)] = homes.most_common(1)
        found, misnamed = [], []
        for message in (replace(each, conversation=home) for each in messages):
            twins = self._by_ref[message.ref, message.text]
            twin = twins.setdefault(home, message)
            if self._job.request.me and bool(twin.speaker) != bool(message.speaker):
                misnamed += of_kind(filter(None, [self._job.memory.get(twin.id)]), Message)
                twin = twins[home] = message
            found.append(replace(message, id=twin.id))
        return found, misnamed

    def _records_of(self, chat: ExportedChat, file: SourceFile) -> tuple[list[Message], Title | None]:
        """Returns the chat's records. The id made for a chat without one depends on the time zone, so is looked up."""
        origin = self._job.intake.origin
        messages, title = records_of(chat, origin, file.modified)
        if not chat.id and (name := next(filter(None, map(self._openings.get, _opening(messages[0]))), None)):
            return records_of(dataclasses.replace(chat, id=name), origin, file.modified)
        return messages, title

    def _on_other_branches(self, chat: ExportedChat, conversation: str) -> Sequence[Message]:
        said = self._job.memory.conversation(conversation) if chat.abandoned else ()
        return [message for message in said if message.ref in chat.abandoned]

    def _was_forgotten(self, record: Message | Title) -> bool:
        with self._job.memory.vault() as vault:
            return not self._job.request.include_forgotten and vault.was_erased(record)

    @cached_property
    def _by_ref(self) -> defaultdict[Hashable, dict[str, Message]]:
        """The known messages by their ref and text, and then by their conversation. A replaced one comes second."""
        found: defaultdict[Hashable, dict[str, Message]] = defaultdict(dict)
        for said in sorted(self._job.memory.all(Message), key=lambda said: not said.replaced_in):
            if said.ref:
                found[said.ref, said.text][said.conversation] = said
        return found

    @cached_property
    def _titled(self) -> set[str]:
        return {title.conversation for title in self._job.memory.all(Title)}

    @cached_property
    def _openings(self) -> dict[Hashable, str]:
        first = {said.conversation: said for said in reversed(self._job.memory.all(Message))}
        return {key: name for name, said in first.items() if said.origin.via == "imported" for key in _opening(said)}


def _redated(known: Message, read: Message, chat: ExportedChat) -> Message:
    """A machine in another zone reads the same day, so only another day counts."""
    return replace(known, at=read.at) if chat.has_sure_dates and known.at.date() != read.at.date() else known


def _opening(message: Message) -> list[Hashable]:
    return [(at, message.ref, message.text) for at in (message.at, message.at.replace(tzinfo=None))]
