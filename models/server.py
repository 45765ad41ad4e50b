"""A chat model on an OpenAI-compatible server of the user's own, such as Ollama, LM Studio or llama-server."""

import math
import re
from collections.abc import AsyncGenerator, Generator, Iterator, Sequence
from contextlib import closing
from threading import Event
from typing import Any

import httpx2
import openai

from models.address import ServerAddress
from models.async_bridge import iterated
from models.chat_model import CutOff, Output, Schema
from models.errors import ModelUnavailable
from models.lanes import Lane
from models.profile import ModelProfile
from models.progress import Progress
from models.reasoning import ReasoningSplitter, Thought
from models.server_errors import explained, is_out_of_context
from models.turns import Turn, alternating

CONNECT_SECONDS = 10
TURN_TOKENS, TEMPLATE_TOKENS = 10, 60
LETTERS_IN_A_TOKEN, OTHER_BYTES_IN_A_TOKEN = 5, 2
_PIECE = re.compile(r"[A-Z]?[a-z]+|[^\x00-\x7f]+|\s{2,4}|[^ ]")
# A server takes these for control tokens or switches wherever they stand, unless an invisible sign breaks them up.
WORD_JOINER = "\u2060"
_CONTROL = re.compile(
    r"<(?=[|｜]|/?(?:s|think|tool_call|tool_response|start_of_turn|end_of_turn)>)|\[(?=/?INST\])"
    r"|/(?=think|no_think|system_override)"
)


class ServerModel:
    """A `ChatModel` without a prompt cache, since the server keeps its own."""

    cache = None
    counts_exactly = False

    def __init__(self, address: ServerAddress, profile: ModelProfile, key: str | None, patience: float) -> None:
        """`patience` is how many seconds the server may stay silent."""
        self.profile = profile
        self._address = address
        self._key = key
        self._patience = patience
        self._closed = Event()
        self._takes_switches = True
        self._always_thinks = False
        self._opens_reasoning: set[bool] = set()  # the values of `think` for which the server's template does that

    def count(self, text: str) -> int:
        """Estimates generously, since Ollama silently drops the start of a prompt that is too long."""
        return sum(
            math.ceil(len(piece.encode()) / (LETTERS_IN_A_TOKEN if piece.isascii() else OTHER_BYTES_IN_A_TOKEN))
            for piece in _PIECE.findall(text)
        )

    def prompt_length(self, turns: Sequence[Turn]) -> int:
        return TEMPLATE_TOKENS + sum(self.count(turn.text) + TURN_TOKENS for turn in turns)

    def stream(
        self,
        turns: Sequence[Turn],
        lane: Lane,
        max_tokens: int,
        *,
        greedy: bool = True,
        temperature: float | None = None,
        think: bool = False,
        grammar: str | None = None,
        schema: Schema | None = None,
        stop: Event | None = None,
    ) -> Generator[Output, None, None]:
        yield Progress(f"Waiting for {self._address.host}")
        request = self._request(turns, None if greedy else self.profile.at(temperature), schema)
        room = max(
            min(self.profile.thinking_tokens, self.profile.context_tokens - self.prompt_length(turns) - max_tokens), 0
        )
        while True:
            thinks, has_thought, has_replied, is_cut_off = think or self._always_thinks, False, False, False
            pieces = self._pieces(request | {"max_tokens": max_tokens + room * thinks}, think)
            with closing(iterated(pieces, lambda: self._closed.is_set() or bool(stop and stop.is_set()))) as items:
                for item in items:
                    has_thought |= isinstance(item, Thought)
                    has_replied |= isinstance(item, str) and bool(item.strip())
                    if not (is_cut_off := isinstance(item, CutOff)):
                        yield item
            self._always_thinks |= has_thought and not think
            # A model that reasons unasked may have spent the reply's tokens on that, and gets a second try with more.
            if has_replied or thinks or not (has_thought and is_cut_off):
                break
        if is_cut_off and has_thought and not has_replied:
            raise ModelUnavailable(
                f"{self._address.model} was still reasoning after {room} tokens, and gave no answer. "
                "Raise `chat.thinking_tokens` and `chat.context_tokens`, or choose a model that can answer at once."
            )
        if is_cut_off:
            yield CutOff()

    def close(self) -> None:
        self._closed.set()

    def _request(self, turns: Sequence[Turn], sampling: ModelProfile | None, schema: Schema | None) -> dict[str, Any]:
        """Builds a request of the fields that Ollama, LM Studio and llama-server all document."""
        messages = [
            {"role": role, "content": _CONTROL.sub(rf"\g<0>{WORD_JOINER}", text)} for role, text in alternating(turns)
        ]
        request: dict[str, Any] = {"model": self._address.model, "messages": messages, "stream": True, "temperature": 0}
        if sampling:
            names = ("temperature", "top_p", "presence_penalty", "frequency_penalty")
            request |= {name: getattr(sampling, name) for name in names}
        if schema and self.profile.structured_output != "none":
            request["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        return request

    async def _pieces(self, request: dict[str, Any], think: bool) -> AsyncGenerator[Output, None]:
        splitter, finish = ReasoningSplitter(is_open=think in self._opens_reasoning), None
        with explained(self._address, self._patience):
            async with self._client() as client, await self._opened(client, request, think) as chunks:
                async for chunk in chunks:
                    for choice in chunk.choices or ():
                        finish = choice.finish_reason or finish
                        for item in _items_of(choice.delta, splitter):
                            yield item
        for item in splitter.flush():
            yield item
        if splitter.was_opened_unseen:
            self._opens_reasoning.add(think)
        if not finish:
            raise ModelUnavailable(f"The server at {self._address.url} broke off before its reply was finished.")
        if finish == "length":
            yield CutOff()

    async def _opened(self, client: openai.AsyncOpenAI, request: dict[str, Any], think: bool) -> Any:
        """Sends the request with llama-server's and Ollama's switches for reasoning, or without if they are refused."""
        switches = {
            "chat_template_kwargs": {"enable_thinking": think},
            "reasoning_effort": "medium" if think else "none",
        }
        if self._takes_switches:
            try:
                return await client.chat.completions.create(**request, extra_body=switches)
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if is_out_of_context(error):
                    raise
        chunks = await client.chat.completions.create(**request)
        self._takes_switches &= think  # a model that cannot think refuses only the switch that asks it to
        return chunks

    def _client(self) -> openai.AsyncOpenAI:
        """Makes a client that goes straight to the address, whatever a proxy variable or a redirect says."""
        http = openai.DefaultAsyncHttpxClient(
            trust_env=False, follow_redirects=False, event_hooks={"request": [self._set_headers]}
        )
        timeout = openai.Timeout(self._patience, connect=CONNECT_SECONDS)
        return openai.AsyncOpenAI(
            base_url=self._address.url, api_key="unused", max_retries=0, timeout=timeout, http_client=http
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        """Drops the headers that the client takes from `OPENAI_` variables, which are meant for another server."""
        kept = {name: request.headers[name] for name in ("Host", "Content-Type", "Content-Length")}
        request.headers = httpx2.Headers(kept | ({"Authorization": f"Bearer {self._key}"} if self._key else {}))


def _items_of(delta: Any, splitter: ReasoningSplitter) -> Iterator[str | Thought]:
    if reasoning := getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None):
        yield Thought(str(reasoning))
    if content := getattr(delta, "content", None):
        yield from splitter.feed(str(content).replace(WORD_JOINER, ""))
