"""Runs one MCP server, and talks to it through the official SDK. However the server fails, that is one error."""

import logging
import os
import re
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from threading import Event, Thread
from typing import Any, TypeVar

import anyio
import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types

from assistant.base.errors import ToolServerError
from assistant.base.text import one_line
from assistant.tools.calls import Refusal
from assistant.tools.servers.registered import ToolListing, ToolServer
from assistant.tools.servers.schemas import plain_schema
from models.errors import Cancelled

T = TypeVar("T")
START_SECONDS, CALL_SECONDS, POLL_SECONDS = 60, 30, 0.05
MOST_TOOLS, LONGEST_DESCRIPTION, LAST_WORDS = 500, 1000, 200
MOST_JUNK_LINES, MOST_NOTIFICATIONS = 50, 5000
# The SDK reads a line of any length, so an endless one shows only in this process's memory.
MOST_GROWTH = 500 * 2**20
_TOOL_NAME = re.compile(r"[\w./-]{1,64}", re.ASCII)

# Its log would put a server's output on the screen.
logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)


class Connection:
    """Must be closed, which ends the server and its children. Each method raises ToolServerError or Cancelled."""

    def __init__(self, server: ToolServer, stop: Event) -> None:
        self._server = server
        self._stop = stop
        self._junk_lines = self._notifications = 0
        self._last_words = b""
        self._client: Future[Client] = Future()
        self._resources = ExitStack()
        reading, writing = os.pipe()
        self._listener = Thread(target=self._keep_last_words, args=[reading], daemon=True)
        self._listener.start()
        self._errors = self._resources.enter_context(os.fdopen(writing, "w"))
        self._portal = self._resources.enter_context(start_blocking_portal())
        self._session = self._portal.start_task_soon(self._hold_open)
        self._resources.callback(self._session.cancel)

    def close(self) -> None:
        self._resources.close()

    def tools(self) -> list[ToolListing]:
        client = self._result_of(self._client, START_SECONDS)
        try:
            listed = self._result_of(self._portal.start_task_soon(_all_tools, client), CALL_SECONDS)
        except Refusal as refusal:
            raise self._fault(f"did not list its tools ({refusal})") from refusal
        if len(listed) > MOST_TOOLS:
            raise self._fault(f"has more than the limit of {MOST_TOOLS} tools")
        return list({each.name: _listing(each) for each in listed if _TOOL_NAME.fullmatch(each.name)}.values())

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        """Returns the result as text. Raises Refusal if the tool reports an error."""
        client = self._result_of(self._client, START_SECONDS)
        result = self._result_of(self._portal.start_task_soon(client.call_tool, tool, arguments), CALL_SECONDS)
        text = "\n".join(map(_text_of, result.content)) or str(result.structured_content or "")
        if result.is_error:
            raise Refusal(text)
        return text

    async def _hold_open(self) -> None:
        command, *arguments = self._server.command
        # Beside `env`, the SDK passes on only such variables as PATH and HOME.
        parameters = StdioServerParameters(
            command=command, args=arguments, env=self._server.settings, cwd=self._server.folder
        )
        transport = stdio_client(parameters, self._errors)
        async with Client(transport, message_handler=self._count, validate_tool_results=False, cache=None) as client:
            self._client.set_result(client)
            await anyio.sleep_forever()

    async def _count(self, message: object) -> None:
        self._junk_lines += isinstance(message, Exception)
        self._notifications += 1

    def _result_of(self, work: Future[T], seconds: float) -> T:
        deadline, most_memory = time.monotonic() + seconds, _own_memory() + MOST_GROWTH
        self._resources.callback(work.cancel)
        awaited: list[Future[Any]] = [work, self._session]
        while not wait(awaited, POLL_SECONDS, FIRST_COMPLETED).done:
            is_late = time.monotonic() > deadline
            if self._stop.is_set():
                raise Cancelled
            if self._junk_lines > MOST_JUNK_LINES or (is_late and self._junk_lines):
                raise self._fault("sent something that is not MCP")
            if self._notifications > MOST_NOTIFICATIONS or _own_memory() > most_memory:
                raise self._fault("sent too much")
            if is_late:
                raise self._fault(f"did not answer within {seconds} seconds")
        error = (work if work.done() else self._session).exception()
        if work.done() and not error:
            return work.result()
        raise self._explained(error, is_of_a_request=work.done())

    def _explained(self, error: BaseException | None, is_of_a_request: bool) -> Exception:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, OSError):
            return self._fault(f"could not be started ({error.filename or self._server.command[0]}: {error.strerror})")
        if isinstance(error, MCPError) and error.code != types.CONNECTION_CLOSED and is_of_a_request:
            return Refusal(error.message)
        if not isinstance(error, MCPError) or self._junk_lines:
            return self._fault("sent something that is not MCP")
        self.close()
        self._listener.join(1)
        said = one_line(self._last_words.decode(errors="replace"))
        return self._fault("stopped unexpectedly" + f" (“{said}”)" * bool(said))

    def _fault(self, what: str) -> ToolServerError:
        return ToolServerError(f"The tool server {self._server.name} {what}.")

    def _keep_last_words(self, pipe: int) -> None:
        """Drains the server's standard error, which may quote the user's files and so goes to no log."""
        with open(pipe, "rb", buffering=0) as errors:
            while chunk := errors.read(2**16):
                self._last_words = (self._last_words + chunk)[-LAST_WORDS:]


async def _all_tools(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and len(tools) <= MOST_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _listing(tool: types.Tool) -> ToolListing:
    read_only = bool(tool.annotations and tool.annotations.read_only_hint)
    about = one_line(tool.description or "", LONGEST_DESCRIPTION)
    return ToolListing(tool.name, about, plain_schema(tool.input_schema), read_only)


def _text_of(block: types.ContentBlock) -> str:
    text = getattr(getattr(block, "resource", block), "text", None)
    return text if isinstance(text, str) else f"[{block.type}, which cannot be shown]"


def _own_memory() -> int:
    """Returns the bytes in use, without the files that are mapped, such as a model."""
    memory = psutil.Process().memory_info()
    return int(memory.rss - getattr(memory, "shared", 0))
