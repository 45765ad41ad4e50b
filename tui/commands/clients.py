import json
from contextlib import nullcontext

import click

import assistant as core
from assistant import InputError, WrongPassphrase
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_all, emit_json, inform, record_line
from tui.passphrase import from_keyring
from tui.wording import counted, log_line

CLOUD = "A client that uses a cloud model sends all that it recalls to its own provider."


@click.command()
def mcp() -> None:
    """Offer memory to another program, as an MCP server on stdio."""
    core.require_vault()
    token, passphrase = unlocking.given().token, unlocking.given().take_passphrase()
    if not (token or passphrase):
        raise InputError("Set DORMOUSE_TOKEN to a token from `dormouse clients add NAME`.")
    with (unlocking.opened_with(passphrase) if passphrase else _opened_by_the_keyring()) or nullcontext() as assistant:
        del passphrase
        core.serve_mcp(token, assistant)


@click.group()
def clients() -> None:
    """Choose which programs may use your memory, and see what they read."""


@clients.command()
@click.argument("name")
@click.option("--write", is_flag=True, help="Let it store facts and chats, and use tools that change things.")
@inputs.json_option
def add(name: str, write: bool, as_json: bool) -> None:
    """Make a token, and print the configuration to paste."""
    with unlocking.open_assistant() as assistant:
        token = assistant.clients.add(name, write)
    server = {"command": core.own_command(), "args": ["mcp"], "env": {"DORMOUSE_TOKEN": token} | core.chosen_folders()}
    configuration = {"mcpServers": {"dormouse": server}}
    if as_json:
        emit_json({"name": name, "token": token, "may_write": write, "configuration": configuration})
    else:
        emit(json.dumps(configuration, indent=2))
    inform(f"The token {'can read and write' if write else 'is read-only'}, and is not shown again. {CLOUD}")
    inform("In a chat program it is the API key, once `dormouse serve --http PORT` runs.")


@clients.command("list")
@inputs.json_option
def list_(as_json: bool) -> None:
    """List those that have a token."""
    with unlocking.open_assistant() as assistant:
        found = assistant.clients.listed()
    emit_all(
        found,
        as_json,
        lambda client: f"{client.at:%Y-%m-%d}  {'read, write' if client.may_write else 'read':<11}  {client.name}",
        "None yet. `dormouse clients add NAME` makes a token.",
    )


@clients.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a token, at once."""
    with unlocking.open_assistant() as assistant:
        assistant.clients.revoke(name)
    inform(f"Revoked. To erase what it stored, run: dormouse forget --client {name}")


@clients.command()
@click.argument("name", required=False)
@click.option("-n", "most", type=click.IntRange(1, 10**9), default=20, metavar="N", help="The last N requests (20).")
@inputs.json_option
def log(name: str | None, most: int, as_json: bool) -> None:
    """Show what each client, or one, was handed."""
    with unlocking.open_assistant() as assistant:
        entries = assistant.clients.log(name, most)
    emit_all(
        entries[::-1],
        as_json,
        lambda entry: "\n".join([log_line(entry), *(f"  {record_line(record)}" for record in entry.records)]),
        "Nothing has been read.",
    )


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--off", is_flag=True, help="Take the mark off again.")
@inputs.json_option
def private(ids: tuple[str, ...], off: bool, as_json: bool) -> None:
    """Keep memories from all clients, or list those that are."""
    with unlocking.open_assistant() as assistant:
        if ids:
            assistant.memory.mark_private(ids, not off)
            inform(f"{counted(len(set(ids)), 'memory')} {'unmarked' if off else 'marked private'}.")
            return
        records = assistant.memory.browse(core.Filter(everything=True, private=True))
    emit_all(records, as_json, record_line, "Nothing is marked private.")


def _opened_by_the_keyring() -> "core.Assistant | None":
    if core.was_left_locked():  # a client restarts its server when it likes, which must not undo a lock
        return None
    try:
        return unlocking.opened_with(passphrase) if (passphrase := from_keyring()) else None
    except WrongPassphrase:
        inform(unlocking.STALE_KEYRING)
        return None
