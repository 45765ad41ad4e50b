import sys
from typing import Any

import click
from msgspec.structs import replace

from assistant import Assistant, ForgetRequest, ImportReport, ImportRequest, InputError, write_markdown
from tui.commands import forgetting, inputs, unlocking
from tui.commands.memory import index_what_was_saved
from tui.commands.outputs import emit, emit_all, emit_json, inform, with_progress
from tui.commands.piping import within_reach
from tui.wording import (
    brought_back,
    contents_of,
    counted,
    import_outcome,
    import_problems,
    left_to_others,
    skipped_files,
    sleep_needed,
    tally,
)

me_option = click.option(
    "--me", multiple=True, metavar="NAME", help="Your name in its chats, or your address in its mail. Can be repeated."
)
order_option = click.option(
    "--month-first/--day-first", default=None, help="How to read a chat's dates, where both orders would fit."
)


@click.command("import")
@click.argument("paths", nargs=-1, metavar="PATH...", type=click.Path(readable=False))
@click.option("--own", is_flag=True, help="The notes tell of your own life, so facts are learnt from them.")
@click.option("--not-own", is_flag=True, help="Take back an earlier --own, and the facts that came of it.")
@click.option("--private", is_flag=True, help="Hand nothing of it to clients, at later imports too.")
@click.option("--not-private", is_flag=True, help="Take the private marks off it, and off all that it holds.")
@me_option
@order_option
@click.option("--include-forgotten", is_flag=True, help="Also add what you once told it to forget.")
@click.option("--dry-run", is_flag=True, help="Only show what would be added.")
@click.option("--yes", "-y", is_flag=True, help="At a terminal, do not show a preview and ask.")
@click.option("--later", is_flag=True, help="Leave the vectors to the app, the service or the next sleep.")
@click.option("--undo", metavar="NAME", help="Take an import back, by its id or its file's name.")
@inputs.json_option
def import_(paths: tuple[str, ...], yes: bool, later: bool, undo: str | None, as_json: bool, **options: Any) -> None:
    """Add chats, mail, calendars, contacts, documents, pictures or recordings."""
    if bool(paths) == bool(undo) or not all(paths):
        raise click.UsageError("Give the files, folders or zips to import, or --undo.")
    for name in ("own", "private"):
        if options[name] and options[f"not_{name}"]:
            raise click.UsageError(f"Give --{name} or --not-{name}, not both.")
    with unlocking.open_assistant() as assistant:
        if undo:
            _undo(assistant, undo, yes, options["dry_run"], as_json)
            return
        reports = [_import(assistant, path, ImportRequest(path, **options), yes, as_json) for path in paths]
        if not options["dry_run"]:
            if not later:
                index_what_was_saved(assistant)
            if any(report and report.added for report in reports) and (needed := sleep_needed(assistant.status())):
                inform(needed)
    if not all(report and report.complete for report in reports):
        raise click.exceptions.Exit(1)


@click.command()
@click.option("--private", is_flag=True, help="List the folders, files and conversations that stay private instead.")
@inputs.json_option
def imports(private: bool, as_json: bool) -> None:
    """List what was imported, with the ids that `import --undo` takes."""
    if private:
        with unlocking.open_assistant() as assistant:
            sources = assistant.imports.private_sources()
        emit_all(sources, as_json, lambda one: f"{one.kind:<12}  {one.name}  {one.title or ''}".rstrip(), "None.")
        return
    with unlocking.open_assistant() as assistant:
        found = assistant.imports.listed()
    for one in found:
        if as_json:
            emit_json(one)
        else:
            span = f"{one.first_at:%Y-%m-%d} to {one.last_at:%Y-%m-%d}"
            emit(f"{one.batch}  {span}  {contents_of(one):>16}  {one.file or ''}")
    if not found:
        inform("Nothing yet.")


@click.command()
@click.option(
    "--markdown", "folder", metavar="FOLDER", type=click.Path(), help="Write readable Markdown into a new folder."
)
@click.option(
    "--json", is_flag=True, expose_value=False, help="Changes nothing: an export is JSON unless it is Markdown."
)
def export(folder: str | None) -> None:
    """Print every record as JSON Lines, unencrypted."""
    with unlocking.open_assistant() as assistant:
        records = assistant.memory.export()
    if folder is not None:
        done = (
            f"Wrote {counted(write_markdown(records, folder), 'file')} into {folder}, which Obsidian opens as a vault."
        )
    else:
        for record in records:
            emit_json(record)
        done = f"Exported {counted(len(records), 'record')}."
    inform(f"{done} The export is not encrypted: it is plaintext, and forgetting does not reach it.")


def _import(assistant: Assistant, path: str, request: ImportRequest, yes: bool, as_json: bool) -> ImportReport | None:
    def run(request: ImportRequest) -> ImportReport:
        with within_reach(assistant, path) as reachable:
            [report] = with_progress(assistant.imports.add(replace(request, path=reachable)))
        return replace(report, path=path.encode(errors="replace").decode())

    try:
        # A pipe can be read only once.
        if inputs.can_ask() and sys.stdout.isatty() and not (yes or as_json or request.dry_run or inputs.is_pipe(path)):
            preview = run(replace(request, dry_run=True))
            if preview.added or preview.replaced or preview.unmarked:
                inform(
                    "\n".join(
                        [*import_problems(preview), *skipped_files(preview), import_outcome(preview, dry_run=True)]
                    )
                )
                request = _with_answers(request, preview)
                click.confirm("Import it?", default=True, abort=True, err=True)
        report = run(request)
    except InputError as error:
        inform(f"Error: {error}")
        return None
    tell_outcome(report, as_json, request.dry_run)
    return report


def _with_answers(request: ImportRequest, preview: ImportReport) -> ImportRequest:
    """Asks what the files cannot tell."""
    if preview.speakers:
        inform("\n".join(f"{number:>3}  {name}" for number, name in enumerate(["None of them", *preview.speakers])))
        number = click.prompt("Which of them is you?", 0, type=click.IntRange(0, len(preview.speakers)), err=True)
        request = replace(request, me=preview.speakers[number - 1 : number] if number else ())
    if preview.assumed_month_first is not None:
        is_so = click.confirm("Does the month come first in its dates?", preview.assumed_month_first, err=True)
        request = replace(request, month_first=is_so)
    return request


def tell_outcome(report: ImportReport, as_json: bool, dry_run: bool = False) -> None:
    for problem in import_problems(report):
        inform(f"{'Warning' if report.complete else 'Error'}: {problem}")
    if as_json:
        emit_json(report)
    else:
        for line in skipped_files(report):
            inform(line)
        emit(import_outcome(report, dry_run))
        if report.speakers and report.added:
            inform("All came in under their own names. To say which is you, add it again with --me NAME.")


def _undo(assistant: Assistant, name: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    request = ForgetRequest(imported=name.rstrip("/").rpartition("/")[2], undo=True)
    plan = assistant.forgetting.plan(request)
    if plan.is_empty:
        raise InputError(f"No import is called {name}. `dormouse imports` lists them.")
    if as_json:
        emit_json(plan)
    elif dry_run:
        emit(f"Undoing it would erase {tally(plan.erase)}.{brought_back(plan.restore)}{left_to_others(plan.shared)}")
    elif plan.shared:
        inform(left_to_others(plan.shared).strip())
    if not dry_run:
        if not yes:
            forgetting.confirm(plan)
        forgetting.erase(assistant, request, plan)
