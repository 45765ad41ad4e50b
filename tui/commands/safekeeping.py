import shlex
from collections.abc import Iterator
from functools import partial

import click

import assistant as core
from assistant import InputError, RepairReport, has_vault
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_all, emit_json, inform, record_line
from tui.paths import absolute
from tui.wording import copy_line, counted


@click.command()
@click.argument("path", required=False, type=click.Path(readable=False))
@inputs.json_option
def backup(path: str | None, as_json: bool) -> None:
    """Write the vault to one encrypted file, and verify it.

    PATH is a new file, or a folder. Without it, `backup.folder` in config.toml is used.
    """
    with unlocking.open_assistant() as assistant:
        made = assistant.vault.back_up(path and absolute(path))
    if as_json:
        emit_json(made)
    else:
        emit(made.path)
    inform("The backup is verified. It opens with today's passphrase or recovery code, and is safest on another disk.")


@click.command()
@inputs.json_option
def backups(as_json: bool) -> None:
    """List the backups that were made, oldest first."""
    with unlocking.open_assistant() as assistant:
        known = assistant.vault.backups()
    emit_all(known, as_json, copy_line, "There is none yet. `dormouse backup` makes one.")


@click.command()
@click.argument("path", type=click.Path(readable=False))
@click.option("--replace", "--yes", "-y", is_flag=True, help="If there is a vault, set it aside without asking.")
@inputs.json_option
def restore(path: str, replace: bool, as_json: bool) -> None:
    """Make a backup, or a repaired vault, the vault in use."""
    core.origin_of(path)
    if has_vault() and not replace:
        if not inputs.can_ask():
            raise InputError("There is a vault already, and it was left alone. Add --replace to set it aside.")
        replace = click.confirm("There is a vault already. Set it aside, and restore?", abort=True, err=True)
    report = unlocking.with_passphrase(partial(core.restore, path, replace=replace), "Passphrase of that day")
    if as_json:
        emit_json(report)
    else:
        emit(f"Restored {counted(report.records, 'record')}.")
    if report.set_aside_in:
        inform(f"The vault that was there is now in {report.set_aside_in}. Delete that once you do not need it.")
    inform("Whatever you forgot after this copy was made is back.")


@click.command()
@click.argument("folder", required=False)
@inputs.json_option
def repair(folder: str | None, as_json: bool) -> None:
    """Save all that is readable into a new vault, and list what is lost.

    The new vault is made in FOLDER, or beside the original, which is left alone.
    """
    core.require_vault()
    report = unlocking.with_passphrase(partial(core.repair, into=folder))
    if as_json:
        emit_json(report)
    else:
        emit(f"Saved {counted(report.records, 'record')} in {report.home}.")
        emit("\n".join(_losses(report)) or "Nothing was lost.")
    inform(f"The original is untouched. To use the new vault, run: dormouse restore {shlex.quote(report.home)}")


def _losses(report: RepairReport) -> Iterator[str]:
    for gap in report.gaps:
        yield f"Lost {counted(gap.rows, 'row')} (records, versions of them, or notes of forgetting), saved"
        yield f"  after   {record_line(gap.after) if gap.after else 'the start'}"
        yield f"  before  {record_line(gap.before) if gap.before else 'the end'}"
    if not report.end_is_known:
        yield "Both heads are unreadable, so a loss of the newest rows would not show."
    if report.lost_ids:
        yield f"Lost records that others refer to: {', '.join(report.lost_ids)}"
    if report.restated:
        yield "Facts that lost their messages, and are kept as your own statements:"
        yield from (f"  {record_line(fact)}" for fact in report.restated)
    if report.dropped:
        yield f"Dropped {counted(report.dropped, 'derived record')}, which sleep makes again from what is left."
    yield from (f"Lost the large object {name}." for name in report.lost_blobs)
    if report.gaps:
        yield "If facts were among the lost rows, `dormouse rebuild` learns them again."
        yield "If a note of a forgetting was, what you forgot may be back, or come back with an import."
