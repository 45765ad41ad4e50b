"""The user's say over tool servers. Implements `ToolsPart` in assistant/app/interface.py."""

import re
from collections.abc import Callable
from contextlib import closing
from threading import Event
from typing import TYPE_CHECKING

from msgspec.structs import replace

from assistant.base.errors import InputError
from assistant.base.text import checked
from assistant.memory.store import Memory
from assistant.tools.servers.registered import ToolServer, servers_in, store_servers

if TYPE_CHECKING:
    from assistant.tools.servers.connection import Connection

HIDDEN = "…"
_NAME = re.compile(r"\w[\w-]{0,39}", re.ASCII)


class ToolControls:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def registered(self) -> list[ToolServer]:
        with self._memory.vault() as vault:
            return servers_in(vault)

    def listed(self) -> list[ToolServer]:
        return [replace(each, settings=dict.fromkeys(each.settings, HIDDEN)) for each in self.registered()]

    def add(self, server: ToolServer) -> int:
        if not _NAME.fullmatch(server.name):
            raise InputError("A server's name has up to 40 letters, digits and hyphens, as in `files`.")
        checked(" ".join([*server.command, server.folder, *server.settings, *server.settings.values()]))
        if not any(server.command[:1]):
            raise InputError("Give the command that starts the server.")
        self._require_new(server.name)
        with closing(connect(server, Event())) as connection:
            server = replace(server, tools=tuple(connection.tools()))
        if not server.tools:
            raise InputError(f"The server offers no tools, so {server.name} was not added.")
        with self._memory.vault() as vault:
            self._require_new(server.name)
            store_servers(vault, [*servers_in(vault), server])
        return len(server.tools)

    def remove(self, name: str) -> None:
        self.change(name, lambda _: None)

    def switch(self, name: str, on: bool) -> None:
        server, _, tool = name.partition(".")

        def switched(old: ToolServer) -> ToolServer:
            if tool and all(each.name != tool for each in old.tools):
                raise InputError(f"{server} has no tool called {tool}. `dormouse tools list` shows them.")
            for each in (each for each in old.tools if not on and tool in ("", each.name)):
                old = old.with_tool(each.name, always=False)
            return old.with_tool(tool, is_on=on) if tool else replace(old, is_on=on)

        self.change(server, switched)

    def change(self, name: str, changed: Callable[[ToolServer], ToolServer | None]) -> None:
        with self._memory.vault() as vault:
            if name not in (each.name for each in servers_in(vault)):
                raise InputError(f"There is no tool server called {name}. `dormouse tools list` shows them.")
            after = (changed(each) if each.name == name else each for each in servers_in(vault))
            store_servers(vault, list(filter(None, after)))

    def _require_new(self, name: str) -> None:
        if any(each.name == name for each in self.registered()):
            raise InputError(f"There is a tool server called {name} already. To replace it, remove it first.")


def connect(server: ToolServer, stop: Event) -> "Connection":
    from assistant.tools.servers.connection import Connection  # the SDK takes a second to import

    return Connection(server, stop)
