"""Reads requests and writes answers in the shapes of OpenAI's chat completions."""

import re
import time
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from assistant.base.errors import InputError
from assistant.chat.pastes import is_material
from assistant.sharing.completion import Completion, CompletionRequest, Said
from storage.records import Span, new_id

MODEL = "dormouse"
MOST_STOPS, LONGEST_STOP, MOST_PARTS = 16, 200, 100
Json = dict[str, Any]
_SYSTEM = ("system", "developer")
_Stop = Annotated[str, Meta(max_length=LONGEST_STOP)]
_OPENING_TAG, _CLOSING_TAG = re.compile(r"^<\w[^<>\n]{0,200}>", re.MULTILINE), re.compile(r"</\w{1,40}>")


class _Part(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | Annotated[list[_Part], Meta(max_length=MOST_PARTS)] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text").strip()
        return (self.content or "").strip()

    @property
    def attached(self) -> tuple[Span, ...]:
        """Finds what a client has added to the user's words: text between tags, or long parts beside a short one."""
        text = self.text
        parts = sorted((part.text.strip() for part in self.content), key=len) if isinstance(self.content, list) else []
        starts = {text.find(part): len(part) for part in parts[1:] if is_material(part)}
        if starts:
            return tuple((start, start + length) for start, length in sorted(starts.items()))
        start = found.start() if (found := _OPENING_TAG.search(text)) else len(text)
        end = max((tag.end() for tag in _CLOSING_TAG.finditer(text, start)), default=start)
        return ((start, end),) if end > start else ()


class _StreamOptions(Struct):
    include_usage: bool | None = None


class _ResponseFormat(Struct):
    type: Literal["text", "json_object"]


class Body(Struct):
    """Other fields are ignored, since clients send many that they do not rely on."""

    messages: Annotated[list[_Message], Meta(min_length=1)]
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    max_tokens: int | None = None  # some clients send 0 or -1 for no limit
    max_completion_tokens: int | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    stop: _Stop | Annotated[list[_Stop], Meta(max_length=MOST_STOPS)] | None = None
    n: Literal[1] | None = None
    response_format: _ResponseFormat | None = None

    @classmethod
    def of(cls, data: bytes) -> "Body":
        try:
            return msgspec.json.decode(data, type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"The request cannot be used: {error}.") from error

    def request(self) -> CompletionRequest:
        chat = [each for each in self.messages if each.role not in _SYSTEM and (each.text or each.role == "user")]
        if not chat or (last := chat[-1]).role != "user":
            raise InputError("The last message must be the user's.")
        if isinstance(last.content, list) and any(part.type != "text" for part in last.content):
            raise InputError("Dormouse takes only text here. `dormouse import` reads pictures and files.")
        return CompletionRequest(
            text=last.text,
            pasted=last.attached,
            history=tuple(
                Said(each.role, each.text) for each in chat[:-1] if each.role in ("user", "assistant") and each.text
            ),
            instructions="\n\n".join(each.text for each in self.messages if each.role in _SYSTEM).strip(),
            max_tokens=max(self.max_completion_tokens or self.max_tokens or 0, 0) or None,
            temperature=self.temperature,
            stop=(self.stop,) if isinstance(self.stop, str) else tuple(self.stop or ()),
            wants_json=bool(self.response_format and self.response_format.type != "text"),
        )


class Answer:
    """Writes one answer, whole or in chunks."""

    def __init__(self) -> None:
        self._head = {"id": f"chatcmpl-{new_id()}", "created": int(time.time()), "model": MODEL}

    def whole(self, text: str, end: Completion) -> Json:
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": _finish_reason(end)}
        return self._head | {"object": "chat.completion", "choices": [choice], "usage": _usage(end)} | _extras(end)

    def chunk(self, finish_reason: str | None = None, **delta: str) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}

    def last_chunks(self, end: Completion, with_usage: bool) -> list[Json]:
        usage = self.chunk() | {"choices": [], "usage": _usage(end)}
        return [self.chunk(_finish_reason(end)) | _extras(end), *[usage] * with_usage]


def model() -> Json:
    return {"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}


def error(status: int, message: str, code: str | None) -> Json:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def _finish_reason(end: Completion) -> str:
    return "length" if end.is_cut_off else "stop"


def _usage(end: Completion) -> Json:
    prompt, reply = end.prompt_tokens, end.reply_tokens
    return {"prompt_tokens": prompt, "completion_tokens": reply, "total_tokens": prompt + reply}


def _extras(end: Completion) -> Json:
    """Under a name of their own, since some clients give `sources` another shape."""
    return {MODEL: msgspec.to_builtins({"sources": end.sources, "calls": end.calls, "notices": end.notices})}
