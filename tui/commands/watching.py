import click

from assistant import WatchedFolder
from tui.commands import inputs, unlocking
from tui.commands.importing import me_option, order_option, tell_outcome
from tui.commands.memory import index_what_was_saved
from tui.commands.outputs import emit_all, inform, with_progress
from tui.paths import absolute
from tui.wording import NOTHING_WATCHED, WATCHED_FROM_NOW, watch_troubles, watched_line


@click.group()
def watch() -> None:
    """Keep folders in memory as they change."""


@watch.command()
@click.argument("folder", type=click.Path(readable=False))
@click.option("--own", is_flag=True, help="Its notes tell of your own life, so facts are learnt from them.")
@click.option("--private", is_flag=True, help="Hand nothing of it to other programs.")
@me_option
@order_option
@click.option("--later", is_flag=True, help="Leave the vectors to the app, the service or the next sleep.")
@inputs.json_option
def add(
    folder: str, own: bool, private: bool, me: tuple[str, ...], month_first: bool | None, later: bool, as_json: bool
) -> None:
    """Import FOLDER, and follow its changes from now on."""
    if not folder:
        raise click.UsageError("Give the folder to watch.")
    with unlocking.open_assistant() as assistant:
        wanted = WatchedFolder(absolute(folder), own, private, me, month_first)
        for report in with_progress(assistant.watching.add(wanted)):
            tell_outcome(report, as_json)
        if not later:
            index_what_was_saved(assistant)
        inform("\n".join([*watch_troubles(assistant.watching.listed()), WATCHED_FROM_NOW]))


@watch.command("list")
@inputs.json_option
def list_(as_json: bool) -> None:
    """List the watched folders."""
    with unlocking.open_assistant() as assistant:
        folders = assistant.watching.listed()
    emit_all(folders, as_json, watched_line, NOTHING_WATCHED)


@watch.command()
@click.argument("folder", type=click.Path(readable=False))
def remove(folder: str) -> None:
    """Stop watching FOLDER. What came from it stays in memory."""
    with unlocking.open_assistant() as assistant:
        assistant.watching.remove(absolute(folder))
    inform("It is no longer watched. What came from it stays in memory, until you run `dormouse import --undo` on it.")
