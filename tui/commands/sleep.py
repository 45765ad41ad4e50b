import click

from assistant import Assistant
from tui.commands import inputs, unlocking
from tui.commands.models import warn_if_model_is_unfit
from tui.commands.outputs import emit, emit_json, inform, with_progress
from tui.wording import backup_outcome, counted, journal_entry, night_outcome, sleep_outcome, watch_troubles

minutes_option = click.option("--minutes", type=inputs.Minutes(10**6), metavar="N", help="Stop after N minutes.")


@click.command()
@minutes_option
@inputs.json_option
def sleep(minutes: float | None, as_json: bool) -> None:
    """Consolidate memory until nothing is pending."""
    warn_if_model_is_unfit()
    with unlocking.open_assistant() as assistant:
        _sleep(assistant, minutes, as_json)


@click.command()
@minutes_option
@inputs.json_option
def rebuild(minutes: float | None, as_json: bool) -> None:
    """Derive everything again, keeping your own acts."""
    warn_if_model_is_unfit()
    with unlocking.open_assistant() as assistant:
        dropped = assistant.sleep.discard_derived()
        inform(f"Dropped {counted(dropped, 'derived record')}. If this is interrupted, any sleep finishes it.")
        _sleep(assistant, minutes, as_json)


@click.command()
@click.option("-n", "most", type=click.IntRange(1, 10**9), default=3, metavar="N", help="The last N sleeps (3).")
@inputs.json_option
def journal(most: int, as_json: bool) -> None:
    """Show what sleep changed, and why."""
    with unlocking.open_assistant() as assistant:
        nights = assistant.sleep.journal(most)
    for night in reversed(nights):
        if as_json:
            emit_json(night)
            continue
        emit(f"{night.id}  Sleep of {night.at:%d %b %Y, %H:%M}: {night_outcome(night)}")
        for line in night.lines:
            emit(f"{line.change.id}    {journal_entry(line)}")
    if not nights:
        inform("No sleep has changed anything yet.")


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def undo(ids: tuple[str, ...]) -> None:
    """Undo changes, or whole sleeps, from the journal."""
    with unlocking.open_assistant() as assistant:
        emit(f"Undid {counted(assistant.sleep.undo(ids), 'change')}.")


def _sleep(assistant: Assistant, minutes: float | None, as_json: bool) -> None:
    [report] = with_progress(assistant.sleep.run(minutes))
    for trouble in watch_troubles(assistant.watching.listed()):
        inform(trouble)
    if as_json:
        emit_json(report)
    else:
        emit(sleep_outcome(report))
    if made := assistant.vault.back_up_if_due():
        inform(backup_outcome(made))
    elif failure := assistant.status().backup_failure:
        inform(f"Warning: {failure}")
