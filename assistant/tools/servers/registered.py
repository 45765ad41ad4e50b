"""The servers that the user has added, as the vault keeps them."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from storage.vault import Vault

# A blob rather than records, so that no export carries a server's settings and no import can add a command.
SERVERS = "tool servers"


class ToolListing(Struct, frozen=True):
    """A tool as its server describes it, and the user's say on it."""

    name: str
    about: str
    schema: dict[str, Any]
    read_only: bool = False  # the server's own claim
    is_on: bool = True
    always: bool = False  # whether the user has allowed it for good

    @property
    def terms(self) -> tuple[object, ...]:
        """Returns all that the server says of the tool, which is what the user has agreed to."""
        return self.name, self.about, self.schema, self.read_only


class ToolServer(Struct, frozen=True):
    name: str
    command: tuple[str, ...]
    folder: str  # in which the command runs
    settings: dict[str, str] = {}  # added to its environment
    trust_reads: bool = False
    is_on: bool = True
    tools: tuple[ToolListing, ...] = ()

    def with_tool(self, name: str, **changes: bool) -> "ToolServer":
        return replace(
            self, tools=tuple(replace(each, **changes) if each.name == name else each for each in self.tools)
        )

    def offering(self, listed: Sequence[ToolListing]) -> "ToolServer":
        """Takes a new list of tools. One that has changed its description or its schema is no longer always allowed."""

        def with_the_users_say(new: ToolListing) -> ToolListing:
            old = next((each for each in self.tools if each.name == new.name), new)
            return replace(new, is_on=old.is_on, always=old.always and new.terms == old.terms)

        return replace(self, tools=tuple(map(with_the_users_say, listed)))


def servers_in(vault: Vault) -> list[ToolServer]:
    return msgspec.json.decode(vault.get_blob(SERVERS) or b"[]", type=list[ToolServer])


def store_servers(vault: Vault, servers: Sequence[ToolServer]) -> None:
    if list(servers) != servers_in(vault):
        vault.put_blob(SERVERS, msgspec.json.encode(servers))


def keep_vouched_for(vault: Vault, vouched: Sequence[ToolServer]) -> None:
    """Switches off the servers that the user may have removed since `vault` was copied. Others are as `vouched`."""
    known = {(server.name, server.command): server for server in vouched}
    store_servers(vault, [known.get((each.name, each.command)) or _distrusted(each) for each in servers_in(vault)])


def _distrusted(server: ToolServer) -> ToolServer:
    return replace(server, is_on=False, tools=tuple(replace(each, always=False) for each in server.tools))
