"""The `dormouse` command."""

import io
import sys
import threading
from importlib import import_module
from typing import Any

import click

from assistant import EXPECTED_ERRORS, load_settings
from models.privacy import keep_process_private
from tui.failures import crash_report, failure
from tui.hangup import end_with_the_terminal
from tui.passphrase import GivenSecrets, from_keyring

# A module is imported when one of its commands runs, so the others add nothing to the start.
MODULES = {
    "ask": "ask",
    "clients": "clients mcp private",
    "forgetting": "forget",
    "importing": "export import imports",
    "keys": "keyring passphrase recover",
    "learning": "learnt teach",
    "memory": "agenda brief conversations memories recall remember reminders",
    "models": "models",
    "safekeeping": "backup backups repair restore",
    "service": "lock serve service unlock",
    "sleep": "journal rebuild sleep undo",
    "tools": "tools",
    "training": "adapters train",
    "upkeep": "completion config doctor",
    "vault": "check init",
    "watching": "watch",
}
COMMANDS = {name: module for module, names in MODULES.items() for name in names.split()}


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in [COMMANDS[cmd_name]] if cmd_name in COMMANDS else MODULES:  # all, to suggest one for a typo
            for value in vars(import_module(f"tui.commands.{module}")).values():
                if isinstance(value, click.Command) and COMMANDS.get(value.name or "") == module:
                    self.add_command(value)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except EXPECTED_ERRORS as error:
            raise click.ClickException(failure(error)) from error


@click.group(cls=_Group, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dormouse-assistant", prog_name="dormouse", message="%(prog)s %(version)s")
@click.pass_context
def dormouse(ctx: click.Context) -> None:
    """A private assistant that remembers you. Without a command, opens the app."""
    ctx.obj = GivenSecrets()
    if ctx.invoked_subcommand:
        return
    settings = load_settings()
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.ClickException("The app needs a terminal. In a script, use `dormouse ask`.")
    from tui.app import DormouseApp

    end_with_the_terminal()
    app = DormouseApp(settings, ctx.obj.take_passphrase() or from_keyring())
    app.run()
    ctx.exit(app.return_code or 0)


def main() -> None:
    keep_process_private()
    sys.stdin = sys.stdin or io.StringIO()  # it is None if the caller closed it
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="surrogateescape")
    sys.excepthook = lambda kind, error, traceback: click.echo(crash_report(error), err=True)
    threading.excepthook = lambda crash: click.echo(crash_report(crash.exc_value or crash.exc_type()), err=True)
    dormouse()
