import shlex
import sys
from collections.abc import Iterator
from functools import partial

import click

import assistant as core
from assistant import InputError, RepairReport, RestoreReport, has_vault
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_all, emit_json, inform, record_line
from tui.passphrase import from_keyring
from tui.paths import absolute
from tui.wording import copy_line, counted

NOT_CARRIED_OVER = "So every token is revoked, later private marks are missing, and what you forgot since is back."
PREDECESSORS = {
    "read": "Revocations, private marks and what you forgot were carried over from the vault that was there.",
    "damaged": "The vault that was there is damaged. So every token is revoked, some later private marks may be "
    "missing, and some of what you forgot since may be back.",
    "unrelated": "The vault that was there is another one, and knows nothing of what you did in this one after the "
    f"copy was made. {NOT_CARRIED_OVER} Imports no longer skip what was forgotten in that other vault.",
    "unopened": f"The vault that was there could not be opened. {NOT_CARRIED_OVER}",
    "none": f"There was no vault to tell what you did after this copy was made. {NOT_CARRIED_OVER}",
}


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
    """Make a backup, or a repaired vault, the vault in use.

    What you revoked, marked private or forgot since is carried over from the vault that is replaced. If that has
    another passphrase, you are asked for it. A script sets DORMOUSE_PRESENT_PASSPHRASE.
    """
    core.origin_of(path)
    if has_vault() and not replace:
        if not inputs.can_ask():
            raise InputError("There is a vault already, and it was left alone. Add --replace to set it aside.")
        replace = click.confirm("There is a vault already. Set it aside, and restore?", abort=True, err=True)
    restoring = partial(core.restore, path, replace=replace, other_secrets=_present_secrets())
    report = unlocking.with_passphrase(restoring, "Passphrase of that day")
    if as_json:
        emit_json(report)
    else:
        emit(f"Restored {counted(report.records, 'record')}.")
        emit("\n".join(_carried_over(report)))
    if report.set_aside_in:
        inform(f"The vault that was there is now in {report.set_aside_in}. Delete that once you do not need it.")
    inform("The restored vault opens with the passphrase and recovery code of its day.")


def _present_secrets() -> Iterator[str]:
    """Yields what may open the vault that is being replaced. The terminal is asked last, until the answer is empty."""
    if given := unlocking.given().present_passphrase:
        yield given
        # A script that names the passphrase wants the carrying over, so a wrong one must not go unnoticed.
        raise InputError("DORMOUSE_PRESENT_PASSPHRASE does not open the vault that is there. Nothing was restored.")
    if kept := from_keyring():
        yield kept
    if sys.stdin.isatty() or sys.stderr.isatty():
        inform("The vault that is there has another passphrase. It knows what you revoked, marked private or forgot.")
        prompt = "Its passphrase (or Enter to do without)"
        while typed := click.prompt(prompt, default="", show_default=False, hide_input=True, err=True):
            yield typed
            inform("That does not open it.")


def _carried_over(report: RestoreReport) -> Iterator[str]:
    carried = report.carried_over
    yield PREDECESSORS[carried.predecessor]
    yield from _forgotten_again(carried.forgotten, carried.shortened)
    if carried.marked_private:
        yield f"Marked {counted(carried.marked_private, 'record')} private."
    if carried.private_sources:
        yield f"Kept {counted(carried.private_sources, 'later mark')} on folders, files or conversations."
    if carried.revoked:
        yield f"Revoked: {', '.join(carried.revoked)}. `dormouse clients add NAME` makes a new token."
    if carried.clients_left_behind:
        yield f"Clients that this copy does not have: {', '.join(carried.clients_left_behind)}."
    if carried.predecessor == "unopened" and report.set_aside_in:
        yield f"To try again, first go back: dormouse restore {shlex.quote(report.set_aside_in)}"


def _forgotten_again(erased: int, shortened: int) -> Iterator[str]:
    if erased:
        yield f"Erased {counted(erased, 'record')} that you had forgotten."
    if shortened:
        yield f"Took what you had forgotten out of {counted(shortened, 'note')}."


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
        for line in _precautions(report):
            emit(line)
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


def _precautions(report: RepairReport) -> Iterator[str]:
    taken = report.precautions
    if taken.marked_private:
        why = "nothing tells whose mark may be lost" if taken.all_marked else "the loss could have exposed them"
        yield f"Marked {counted(len(taken.marked_private), 'record')} private, since {why}."
        yield "`dormouse private` lists what is marked, and `dormouse private --off ID...` takes marks off."
    if taken.private_sources_lost:
        yield "Marks on folders, files and conversations may be lost. Import those with --private the next time."
    if taken.all_revoked:
        yield "Every token is revoked. `dormouse clients add NAME` makes a new one."
    yield from _forgotten_again(taken.forgotten, taken.shortened)
    if taken.tombstones_lost:
        yield "Notes of forgetting may be lost, so an import may bring back something that you forgot."
