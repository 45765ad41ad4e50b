import shlex
from pathlib import Path

import click

from assistant import Consent, ConsentAsked, ToolServer, one_line
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit_all, inform
from tui.wording import NO_TOOLS, TOOLS_REACH_OUT, counted, tool_standing

ANSWERS: dict[str, Consent] = {"y": "once", "yes": "once", "always": "always", "n": "no", "no": "no"}


@click.group()
def tools() -> None:
    """Let Dormouse use the tools of MCP servers on this machine."""


@tools.command(options_metavar="[OPTIONS]")
@click.argument("name")
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--trust-reads", is_flag=True, help="Run the tools that it marks read-only without asking.")
@click.option(
    "--env", "settings", multiple=True, metavar="KEY[=VALUE]", help="A variable for it. A missing value is asked for."
)
def add(name: str, command: tuple[str, ...], trust_reads: bool, settings: tuple[str, ...]) -> None:
    """Add the server that COMMAND starts."""
    server = ToolServer(name, command, str(Path.cwd()), dict(map(_setting, settings)), trust_reads)
    with unlocking.open_assistant() as assistant:
        count = assistant.tools.add(server)
    inform(f"Added {name}, with {counted(count, 'tool')}. {TOOLS_REACH_OUT}")


@tools.command("list")
@inputs.json_option
def list_(as_json: bool) -> None:
    """List the servers and their tools."""
    with unlocking.open_assistant() as assistant:
        servers = assistant.tools.listed()
    emit_all(servers, as_json, _lines_of, NO_TOOLS)


@tools.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a server."""
    with unlocking.open_assistant() as assistant:
        assistant.tools.remove(name)
    inform(f"Removed {name}.")


@tools.command()
@click.argument("name", metavar="SERVER[.TOOL]")
@click.argument("state", type=click.Choice(["on", "off"]))
def switch(name: str, state: str) -> None:
    """Switch a server or one tool on or off. Off also takes back an "always"."""
    with unlocking.open_assistant() as assistant:
        assistant.tools.switch(name, state == "on")
    inform(f"{name} is {state}.")


def ask_for_consent(asked: ConsentAsked) -> Consent:
    inform(f"{asked.call}\n{asked.warning}".strip())
    choices = click.Choice(list(ANSWERS), case_sensitive=False)
    return ANSWERS[click.prompt("Run this? (yes, no, always)", "no", type=choices, show_choices=False, err=True)]


def _setting(given: str) -> tuple[str, str]:
    key, has_a_value, value = given.partition("=")
    if not key.isidentifier() or not (has_a_value or inputs.can_ask()):
        raise click.UsageError("Give --env as KEY=VALUE.")
    return key, value if has_a_value else click.prompt(key, hide_input=True, err=True)


def _lines_of(server: ToolServer) -> str:
    lines = (f"  {tool.name:<28}{tool_standing(server, tool):<16}{one_line(tool.about, 60)}" for tool in server.tools)
    return "\n".join([f"{server.name}: {shlex.join(server.command)}", *lines])
