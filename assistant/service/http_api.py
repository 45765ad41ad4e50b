"""The OpenAI-compatible routes. Each call goes, with the client's token, to whichever process holds the vault."""

import re
from collections.abc import AsyncGenerator, AsyncIterator, Generator
from contextlib import closing
from typing import Any

import anyio
import msgspec
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from assistant.base.crashes import note_crash
from assistant.base.errors import EXPECTED_ERRORS, InputError, NobodyListens, UnknownToken
from assistant.chat.events import Words
from assistant.service import openai_format
from assistant.service.client import Caller
from assistant.service.openai_format import Answer, Body, Json
from assistant.sharing.completion import Completion

LONGEST_BODY, BODY_SECONDS = 4 * 2**20, 30
# Each chat that waits holds a thread, of which Starlette has 40.
MOST_CHATS = 32
LOCKED = "Dormouse is locked. Run `dormouse unlock`, or open the app."
# No web page can have such a host, or the origin of a desktop program.
_LOOPBACK = re.compile(r"(?:127\.0\.0\.1|localhost|host\.docker\.internal)(?::\d+)?", re.IGNORECASE)
_DESKTOP = r"(?:app|tauri|vscode-file|vscode-webview)://[\w.-]*"
_VAULT = Caller("vault")


def application() -> Starlette:
    routes = [
        Route("/v1/models", _models),
        Route(f"/v1/models/{openai_format.MODEL}", _model),
        Route("/v1/chat/completions", _Chats().answer, methods=["POST"]),
    ]
    handled = (HTTPException, ClientDisconnect, *EXPECTED_ERRORS, Exception)
    cors = Middleware(CORSMiddleware, allow_origin_regex=_DESKTOP, allow_methods=["GET", "POST"], allow_headers=["*"])
    return Starlette(routes=routes, middleware=[cors], exception_handlers=dict.fromkeys(handled, _refusal))


async def _models(request: Request) -> Response:
    await _admitted(request)
    return JSONResponse({"object": "list", "data": [openai_format.model()]})


async def _model(request: Request) -> Response:
    await _admitted(request)
    return JSONResponse(openai_format.model())


class _Chats:
    def __init__(self) -> None:
        self._in_hand = 0

    async def answer(self, request: Request) -> Response:
        token = await _admitted(request)
        body = Body.of(await _body_of(request))
        events = self._counted(_VAULT.stream("access.chat", [token, body.request()], {}))
        try:
            return await (_streamed(events, body) if body.stream else _whole(events, request))
        except BaseException:
            await events.aclose()
            raise

    async def _counted(self, events: Generator[Any, None, None]) -> AsyncGenerator[Any, None]:
        """Closing this hangs up on the holder, which ends the reply and keeps what was written."""
        if self._in_hand >= MOST_CHATS:
            raise HTTPException(429, f"{MOST_CHATS} chats are waiting already. Try again shortly.")
        self._in_hand += 1
        try:
            with closing(events):
                async for event in iterate_in_threadpool(events):
                    yield event
        finally:
            self._in_hand -= 1


async def _whole(events: AsyncIterator[Any], request: Request) -> Response:
    text = ""
    async for event in events:
        if await request.is_disconnected():
            raise ClientDisconnect
        text += event.text if isinstance(event, Words) else ""
    return JSONResponse(Answer().whole(text, event))


async def _streamed(events: AsyncGenerator[Any, None], body: Body) -> Response:
    """Waits for the turn to begin before it answers, so that a refusal gets a status of its own."""
    answer, with_usage = Answer(), bool(body.stream_options and body.stream_options.include_usage)

    def lines_of(event: object) -> bytes:
        if isinstance(event, Completion):
            return b"".join([*map(_line, answer.last_chunks(event, with_usage)), b"data: [DONE]\n\n"])
        return _line(answer.chunk(content=event.text)) if isinstance(event, Words) else b""

    async def lines() -> AsyncIterator[bytes]:
        yield _line(answer.chunk(role="assistant", content="")) + lines_of(first)
        try:
            async for event in events:
                yield lines_of(event)
        except Exception as error:  # noqa: BLE001 (the status has been sent, so the client is told in the stream)
            yield _line(_error_of(error)[1])

    async def close() -> None:
        await events.aclose()

    first = await anext(events)
    return StreamingResponse(lines(), media_type="text/event-stream", background=BackgroundTask(close))


async def _admitted(request: Request) -> str:
    """Returns the token. A web page's request has an origin or, after DNS rebinding, the page's own host."""
    is_a_page = "origin" in request.headers and not re.fullmatch(_DESKTOP, request.headers["origin"])
    if is_a_page or not _LOOPBACK.fullmatch(request.headers.get("host", "")):
        raise HTTPException(403, "Only programs on this machine may ask, at 127.0.0.1, and no web page.")
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise UnknownToken
    await run_in_threadpool(_VAULT.call, "access.client", token := token.strip())
    return token


async def _body_of(request: Request) -> bytes:
    body = bytearray()
    with anyio.move_on_after(BODY_SECONDS):
        async for piece in request.stream():
            body += piece
            if max(len(body), int(request.headers.get("content-length", 0))) > LONGEST_BODY:
                raise HTTPException(413, f"The request is larger than the limit of {LONGEST_BODY:,} bytes.")
        return bytes(body)
    raise HTTPException(408, f"The request did not arrive within {BODY_SECONDS} seconds.")


def _line(chunk: Json) -> bytes:
    return b"data: " + msgspec.json.encode(chunk) + b"\n\n"


def _refusal(request: Request, error: Exception) -> Response:
    status, body = _error_of(error)
    # OpenAI's clients would send a message again by themselves, even one that has just been forgotten.
    return JSONResponse(body, status, {"x-should-retry": str(status == 429).lower()})


def _error_of(error: Exception) -> tuple[int, Json]:
    match error:
        case HTTPException():
            status, message, code = error.status_code, error.detail, None
        case UnknownToken():
            status, message, code = 401, str(error), "invalid_api_key"
        case InputError() | ClientDisconnect():
            status, message, code = 400, str(error), None
        case NobodyListens():
            status, message, code = 503, LOCKED, "vault_locked"
        case _ if isinstance(error, EXPECTED_ERRORS):
            status, message, code = 503, str(error), None
        case _:  # its message could quote a memory
            status, message, code = 500, f"Dormouse has a bug ({note_crash(error).error}).", None
    return status, openai_format.error(status, message, code)
