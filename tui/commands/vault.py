import sys

import click

from assistant import Assistant, ImportReport, InputError, VaultDamaged, has_vault, load_settings
from tui.commands import inputs, unlocking
from tui.commands.memory import index_what_was_saved
from tui.commands.outputs import emit, emit_json, inform
from tui.wording import KEEP_THE_CODE, counted


@click.command()
@inputs.json_option
def init(as_json: bool) -> None:
    """Create the vault, and print its recovery code."""
    load_settings()
    if has_vault():
        raise InputError("There is a vault already, and it was left alone. For another one, set DORMOUSE_HOME.")
    from_a_script = unlocking.given().take_passphrase()
    code = Assistant.create_vault(unlocking.choose_passphrase(from_a_script, "DORMOUSE_PASSPHRASE"))
    inform(f"The vault is ready. Its recovery code follows. {KEEP_THE_CODE}")
    if as_json:
        emit_json({"recovery_code": code})
    else:
        emit(code)


@click.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--include-forgotten", is_flag=True, help="Also add what you once told it to forget.")
@inputs.json_option
def import_(paths: tuple[str, ...], include_forgotten: bool, as_json: bool) -> None:
    """Add transcripts, or exports of a vault."""
    failed = False
    with unlocking.open_assistant() as assistant:
        for path in paths:
            try:
                report = assistant.import_file(path, include_forgotten)
            except InputError as error:
                inform(f"Error: {error}")
                failed = True
                continue
            if as_json:
                emit_json(report)
            else:
                emit(_outcome(report))
        index_what_was_saved(assistant)
    if failed:
        raise click.exceptions.Exit(1)


@click.command()
@inputs.json_option
def imports(as_json: bool) -> None:
    """List what was imported, with the ids that `forget --import` takes."""
    with unlocking.open_assistant() as assistant:
        found = assistant.imports()
    for one in found:
        span = f"{one.first_at:%Y-%m-%d} to {one.last_at:%Y-%m-%d}"
        if as_json:
            emit_json(one)
        else:
            amount = counted(one.messages, "message") if one.messages else counted(one.tasks, "task")
            emit(f"{one.batch}  {span}  {amount:>16}  {one.file or ''}")
    if not found:
        inform("Nothing yet.")


@click.command()
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing: an export is always JSON.")
def export() -> None:
    """Print every record as JSON Lines, unencrypted."""
    with unlocking.open_assistant() as assistant:
        records = assistant.export()
    for record in records:
        emit_json(record)
    if not sys.stdout.isatty():
        inform(f"Exported {counted(len(records), 'record')}. The export is not encrypted.")


@click.command()
@inputs.json_option
def check(as_json: bool) -> None:
    """Verify the whole vault."""
    try:
        with unlocking.open_assistant() as assistant:
            damage, records = assistant.custodian.check(), len(assistant.export())
    except VaultDamaged as error:
        damage, records = list(error.damage), 0
    if as_json:
        emit_json({"ok": not damage, "records": records, "damage": damage})
    elif not damage:
        emit(f"The vault is sound: {counted(records, 'record')}.")
    if damage:
        raise click.ClickException(
            "\n".join(["The vault is damaged:", *(f"  {fault}" for fault in damage), VaultDamaged.REMEDY])
        )


def _outcome(report: ImportReport) -> str:
    skipped = {
        "already here": report.already_known,
        "forgotten": report.forgotten,
        "without their sources": report.without_sources,
    }
    reasons = ", ".join(f"{number:,} {reason}" for reason, number in skipped.items() if number)
    return f"{report.path}: added {counted(report.added, 'record')}{f'; skipped {reasons}' if reasons else ''}."
