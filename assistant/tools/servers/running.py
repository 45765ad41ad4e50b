"""The servers' tools, for the length of one turn. A server starts at its first call, and ends with the turn."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, Any

from assistant.base.errors import ToolServerError
from assistant.tools.calls import Outcome, ToolContext
from assistant.tools.interface import Arguments
from assistant.tools.registry import SERVER_PREFIX
from assistant.tools.servers.controls import ToolControls, connect
from assistant.tools.servers.registered import ToolListing, ToolServer

if TYPE_CHECKING:
    from assistant.tools.servers.connection import Connection


class RunningServers:
    def __init__(self, controls: ToolControls, stop: Event, may_save: bool = False) -> None:
        self._may_save = may_save
        self._controls = controls
        self._stop = stop
        self._connections: dict[str, Connection] = {}
        self._listed: dict[str, list[ToolListing]] = {}
        self._resources = ExitStack()

    def tools(self) -> list["ServerTool"]:
        """Returns the tools that are switched on."""
        servers = (each for each in self._controls.registered() if each.is_on)
        return [ServerTool(server, each, self) for server in servers for each in server.tools if each.is_on]

    def allow_always(self, tool: "ServerTool") -> None:
        self._controls.change(tool.server.name, lambda server: server.with_tool(tool.listing.name, always=True))

    def as_it_is_now(self, tool: "ServerTool") -> "ServerTool | None":
        return next((each for each in self.tools() if each.name == tool.name), None)

    def call(self, tool: "ServerTool", arguments: Arguments) -> str:
        name = tool.server.name
        if name not in self._connections:
            connection = self._connections[name] = self._resources.enter_context(
                closing(connect(tool.server, self._stop))
            )
            listed = self._listed[name] = connection.tools()
            if self._may_save:
                self._controls.change(name, lambda server: server.offering(listed))
        if not self.as_it_is_now(tool) or all(each.terms != tool.listing.terms for each in self._listed[name]):
            raise ToolServerError(f"The tool {tool.name} has changed, so it was not run. Ask again.")
        return self._connections[name].call(tool.listing.name, dict(arguments))

    def close(self) -> None:
        self._resources.close()


@dataclass(frozen=True)
class ServerTool:
    server: ToolServer
    listing: ToolListing
    running: RunningServers

    @property
    def name(self) -> str:
        return f"{self.server.name}.{self.listing.name}"

    @property
    def about(self) -> str:
        return self.listing.about

    @property
    def schema(self) -> Mapping[str, Any]:
        return self.listing.schema

    @property
    def changes(self) -> bool:
        return not self.listing.read_only

    @property
    def environment(self) -> str:
        return SERVER_PREFIX + self.server.name

    @property
    def is_allowed(self) -> bool:
        """Whether the user has said that it may run unasked."""
        return self.listing.always or (self.server.trust_reads and not self.changes)

    def call(self, context: ToolContext, arguments: Arguments) -> Outcome:
        return Outcome(self.running.call(self, arguments))
