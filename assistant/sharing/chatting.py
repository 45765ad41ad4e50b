"""Takes the turns of clients' chats, with each client's rights."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from threading import Event, Lock

from msgspec.structs import replace

from assistant.base.cancelling import CancelScope
from assistant.base.errors import InputError, ServiceError
from assistant.base.text import checked
from assistant.chat.chat import Chat
from assistant.chat.events import Answered, Called, ChatEvent, ForgetWished, Notice, Offered, Question, Words
from assistant.chat.tool_turn import may_have_made_changes
from assistant.inference.runtime import Runtime
from assistant.memory.privacy import withheld_in
from assistant.memory.store import Memory
from assistant.sharing import housekeeping
from assistant.sharing.clients import Client, bearer_of
from assistant.sharing.completion import Completion, CompletionRequest
from assistant.sharing.conversations import ClientConversations
from assistant.sharing.limits import Limits
from assistant.sharing.log import logged
from assistant.sharing.shared import Shared
from models.chat_model import CutOff
from models.errors import Cancelled
from models.progress import Progress

WAIT_SECONDS = 0.2
NOT_FORGOTTEN = "Nothing was erased, since that needs your consent. Ask in the Dormouse app, which shows what would go."
NOW_PRIVATE = "That turn has been marked private, so it cannot be redone from here."
STOPPED = "The reply was stopped, since the vault was locked, something was forgotten or the model was switched."
Output = Progress | Words | Completion


class ClientChats:
    def __init__(
        self, memory: Memory, runtime: Runtime, chat: Chat, replies: CancelScope, wake: Callable[[], None]
    ) -> None:
        self._memory = memory
        self._runtime = runtime
        self._chat = chat
        self._replies = replies
        self._wake = wake
        self._one_at_a_time = Lock()  # so that a request is placed in a conversation that no other is changing
        self.conversations = ClientConversations(memory, chat)

    def answer(self, token: str | None, request: CompletionRequest) -> Generator[Output, None, None]:
        """Yields progress while it waits, since only by writing to a client does one learn that it has left."""
        client = bearer_of(self._memory, token)
        checked(request.text)
        self._wake()
        self._runtime.reread_consent()
        try:
            with self._replies.task() as stop:
                if housekeeping.is_meant(request, self.conversations.latest_messages(client), self._runtime.reader):
                    yield from self._sent(request, housekeeping.answer(request, self._runtime.chat_model, stop), stop)
                else:
                    yield from self._in_turn(token, request, stop)
        except Cancelled as error:
            raise ServiceError(STOPPED) from error

    def _in_turn(self, token: str | None, request: CompletionRequest, stop: Event) -> Iterator[Output]:
        while not self._one_at_a_time.acquire(timeout=WAIT_SECONDS):
            yield Progress("Waiting")
        try:
            client = bearer_of(self._memory, token)  # its token may have been revoked meanwhile
            turn = self._turn(client, request, stop)
            with closing(logged(turn, client.name, self._memory, self._chat.history)) as events:
                yield from self._sent(request, events, stop)
        finally:
            self._one_at_a_time.release()

    def _turn(self, client: Client, request: CompletionRequest, stop: Event) -> Generator[ChatEvent, None, None]:
        place = self.conversations.enter(client, request)
        question = Question(
            request.text,
            place.conversation,
            pasted=request.pasted,
            save=client.may_write,
            reads_only=not client.may_write,
            final_words=True,
            client=client.name,
            instructions=request.instructions,
            temperature=request.temperature,
        )
        if redone := place.redone:
            if any(said.id in withheld_in(self._memory) for said in (redone.message, *redone.replies)):
                raise InputError(NOW_PRIVATE)
            is_the_same = redone.message.text == request.text
            if is_the_same and redone.replies and may_have_made_changes(reply := redone.replies[-1]):
                yield Words(reply.text)  # a change is not made twice
                return
            question = replace(question, redo="retry" if is_the_same else "edit", redone=redone.message.id)
        yield from self._chat.ask(question, stop)

    def _sent(self, request: CompletionRequest, events: Iterable[ChatEvent | CutOff], stop: Event) -> Iterator[Output]:
        """Passes on the reply's words, within the request's limits."""
        count = self._runtime.chat_model.count
        limits, end = Limits(request.max_tokens, request.stop, count), Completion()
        for event in events:
            if words := _words_of(event):
                yield Words(words) if (words := limits.feed(words)) else Progress("Writing")
                if limits.is_reached and not end.calls:  # a request's later calls are still to be made
                    stop.set()
            elif isinstance(event, Progress):
                yield event
            elif isinstance(event, Answered) and event.stopped and not limits.is_reached:
                raise Cancelled
            else:
                end = _noting(event, end)
        if rest := limits.end():
            yield Words(rest)
        prompt = [request.instructions, *(said.text for said in request.history), request.text]
        is_cut_off = limits.is_cut_off if limits.is_reached else end.is_cut_off
        yield replace(
            end, is_cut_off=is_cut_off, prompt_tokens=sum(map(count, prompt)), reply_tokens=count(limits.sent)
        )


def _words_of(event: ChatEvent | CutOff) -> str:
    match event:
        case Words():
            return event.text
        case Offered():
            return f"\n\n{event.text}"
        case ForgetWished():
            return NOT_FORGOTTEN
    return ""


def _noting(event: ChatEvent | CutOff, end: Completion) -> Completion:
    match event:
        case Called():
            return replace(end, calls=(*end.calls, event.call))
        case Notice():
            return replace(end, notices=(*end.notices, event.text))
        case CutOff():
            return replace(end, is_cut_off=True)
        case Answered():
            sources = tuple(Shared.of(each.record, each.quote) for each in event.cited)
            return replace(end, is_cut_off=event.is_cut_off, sources=sources)
    return end
