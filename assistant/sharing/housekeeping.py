"""A client's requests of its own, as for a chat's title or tags. The bare model answers them, and nothing is stored."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from threading import Event

from assistant.base.text import one_line
from assistant.chat.events import Notice, Words
from assistant.chat.window import clip
from assistant.language.reader import Reader
from assistant.language.sentences import sentences
from assistant.sharing.completion import CompletionRequest
from models.chat_model import ChatModel, CutOff, collected
from models.errors import Cancelled
from models.lanes import Lane, Priority
from models.progress import Progress
from models.turns import Turn
from storage.records import Message

# In the background, so that it neither delays the user's next message, nor costs the chat what the model has read.
LANE = Lane("housekeeping", Priority.BACKGROUND)
PROMPT_TOKENS, REPLY_TOKENS, WAIT_SECONDS = 700, 150, 0.5
SENTENCES_READ, LEAST_CHANCE, LEAST_WITH_A_QUOTE, SHORTEST_QUOTE = 3, 0.6, 0.15, 12
NOT_STORED = "This was taken for a request of the client's own. It got no memory, and nothing was stored."
_SPEAKER = re.compile(r"^\W{0,4}(?:user|human|assistant|ai)\W{0,2}:", re.IGNORECASE | re.MULTILINE)


def is_meant(request: CompletionRequest, lately: Iterable[Message], reader: Reader) -> bool:
    """Goes by what the request's first and last sentences ask for, and by whether it quotes a chat."""
    if request.wants_json:
        return True
    text = one_line(request.text)
    # An edit may well start with the words that it had before.
    quotes = (text.find(words) > 0 for said in lately if len(words := one_line(said.text)) >= SHORTEST_QUOTE)
    has_a_chat = any(quotes) or bool(_SPEAKER.search(request.text))
    # A system prompt that is for a chat goes with every message, so it counts only beside a quotation.
    parts = [sentences(part) for part in (request.text, request.instructions * has_a_chat)]
    asking = {each for part in parts for each in (*part[:SENTENCES_READ], *part[-1:])}
    return max(map(reader.housekeeping, asking), default=0) >= (LEAST_WITH_A_QUOTE if has_a_chat else LEAST_CHANCE)


def answer(request: CompletionRequest, model: ChatModel, stop: Event) -> Iterator[Progress | Notice | Words | CutOff]:
    """Raises Cancelled once `stop` is set."""
    half = model.profile.background_tokens // 2
    chat = "".join(f"{said.role}: {said.text}\n" for said in request.history)
    whole = "\n\n".join(filter(None, [request.instructions, chat, request.text]))
    turns = [Turn("user", clip(whole, min(PROMPT_TOKENS, half), model.count)[0])]
    most = min(request.max_tokens or REPLY_TOKENS, half // 2)
    schema = {"type": "object"} if request.wants_json else None
    while True:
        written = []
        with suppress(Cancelled), closing(model.stream(turns, LANE, most, schema=schema, stop=stop)) as stream:
            for item in stream:
                written.append(item)
                yield Progress("Writing")
            break
        if stop.wait(WAIT_SECONDS):  # otherwise it gave way to a reply, and starts again
            raise Cancelled
    text, is_whole = collected(written)
    yield Notice(NOT_STORED)
    yield Words(text)
    if not is_whole:
        yield CutOff()
