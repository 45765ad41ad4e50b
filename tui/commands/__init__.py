"""The `dormouse` command."""

import io
import sys
import threading
from typing import Any

import click

from assistant import EXPECTED_ERRORS, load_settings
from tui.commands.ask import ask
from tui.commands.forgetting import forget
from tui.commands.keys import keyring, passphrase, recover
from tui.commands.memory import conversations, memories, recall, remember
from tui.commands.models import models
from tui.commands.safekeeping import backup, backups, repair, restore
from tui.commands.sleep import journal, rebuild, sleep, undo
from tui.commands.unlocking import from_keyring
from tui.commands.vault import check, export, import_, imports, init
from tui.passphrase import GivenSecrets
from tui.privacy import keep_process_private
from tui.wording import crash_report, failure


class _Group(click.Group):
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

    app = DormouseApp(settings, ctx.obj.take_passphrase() or from_keyring())
    app.run()
    ctx.exit(app.return_code or 0)


for command in (
    *(init, models, ask, recall, remember, memories, conversations, forget, import_, imports, export),
    *(sleep, journal, undo, rebuild),
    *(check, backup, backups, restore, repair, passphrase, recover, keyring),
):
    dormouse.add_command(command)


def main() -> None:
    keep_process_private()
    sys.stdin = sys.stdin or io.StringIO()  # it is None if the caller closed it
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="surrogateescape")
    sys.excepthook = lambda kind, error, traceback: click.echo(crash_report(error), err=True)
    threading.excepthook = lambda crash: click.echo(crash_report(crash.exc_value or crash.exc_type()), err=True)
    dormouse()
