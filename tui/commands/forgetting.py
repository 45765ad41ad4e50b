from datetime import date
from textwrap import indent

import click

from assistant import Assistant, ForgetPlan, ForgetRequest, InputError, one_line, period_of
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform, record_line, with_progress
from tui.printable import printable
from tui.wording import (
    NAMES_GO,
    PARTS_GO,
    STILL_HELD,
    brought_back,
    copy_line,
    erasure,
    inside_words_line,
    trained_line,
)

Days = tuple[date, date]


def _days(context: click.Context, option: click.Parameter, value: str | None) -> Days | None:
    try:
        return None if value is None else period_of(value)
    except (ValueError, OverflowError) as error:
        raise click.BadParameter("give an ISO day, month or year, such as 2025-03-01, 2025-03 or 2025.") from error


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--matching", is_flag=False, flag_value="-", metavar="TEXT", help="All that holds TEXT, from the start of a word."
)
@click.option("--inside-words", is_flag=True, help="With --matching: also where TEXT starts inside a word.")
@click.option("--person", is_flag=False, flag_value="-", metavar="NAME", help="All by or about someone.")
@click.option("--conversation", metavar="ID", help="A whole conversation, from `dormouse conversations`.")
@click.option("--since", callback=_days, metavar="DATE", help="All that was said from this day, month or year on.")
@click.option("--until", callback=_days, metavar="DATE", help="All that was said up to the end of this one.")
@click.option("--import", "imported", metavar="NAME", help="An import, by its id or its file's name.")
@click.option("--client", metavar="NAME", help="All that a client stored, and the list of what it read.")
@click.option("--keep-nothing", is_flag=True, help="Also erase the other facts that came from the erased messages.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@inputs.json_option
def forget(
    ids: tuple[str, ...],
    matching: str | None,
    inside_words: bool,
    person: str | None,
    conversation: str | None,
    since: Days | None,
    until: Days | None,
    imported: str | None,
    client: str | None,
    keep_nothing: bool,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Show what will go, then erase it for good."""
    period = (since[0] if since else date.min, until[1] if until else date.max) if since or until else None
    # Two of them could mean "both" or "either", and a guess would erase too much.
    if sum(way is not None for way in (ids or matching, person, conversation, period, imported, client)) != 1:
        raise click.UsageError(
            "Give ids or --matching, or one of --person, --conversation, --import, --client and a period."
        )
    if inside_words and matching is None:
        raise click.UsageError("--inside-words goes with --matching.")
    if period and period[0] > period[1]:
        raise click.UsageError("--since is later than --until.")
    matching, person = (text if text is None else inputs.text_from((text,)).strip() for text in (matching, person))
    imported = imported and imported.rstrip("/").rpartition("/")[2]
    request = ForgetRequest(
        ids, conversation, period, imported, client=client, matching=matching, person=person, inside_words=inside_words
    )
    with unlocking.open_assistant() as assistant:
        plan = assistant.forgetting.plan(request, keep=() if keep_nothing else None)
        if as_json:
            emit_json(plan)
        else:
            show(plan)
        if plan.is_empty:
            inform("Nothing was erased." if plan.inside_words else "Nothing matches.")
        elif not dry_run:
            if not yes:
                confirm(plan)
            erase(assistant, request, plan)


def show(plan: ForgetPlan) -> None:
    whole = [record for record in plan.erase if record.id not in plan.shortened]
    parts = [record for record in plan.erase if record.id in plan.shortened]
    sections = {
        "To erase:": list(map(record_line, whole)),
        PARTS_GO: [f"{record_line(part, ' ').rstrip()}\n{indent(printable(part.text), '    ')}" for part in parts],
        NAMES_GO: [printable(one_line(name)) for name in plan.renamed],
        "To keep, as your own statements:": list(map(record_line, plan.keep)),
    }
    for heading, lines in sections.items():
        if lines:
            emit("\n".join([heading, *lines]))
    if plan.inside_words:
        emit(f"{inside_words_line(plan.inside_words)} Use --matching with --inside-words to take such matches too.")
    if plan.trained:
        emit(trained_line(plan.trained))
    if plan.copies:
        emit("\n".join([STILL_HELD, *map(copy_line, plan.copies)]))


def confirm(plan: ForgetPlan) -> None:
    if not inputs.can_ask():
        raise InputError("Nothing was erased, since there is no terminal to confirm it. Add --yes.")
    click.confirm(f"Erase {erasure(plan)}? It cannot be undone.{brought_back(plan.restore)}", abort=True, err=True)


def erase(assistant: Assistant, request: ForgetRequest, plan: ForgetPlan) -> None:
    assistant.forgetting.erase(request, keep=[fact.id for fact in plan.keep], shown=plan.preview)
    with_progress(assistant.forgetting.purge())
    inform(f"Erased {erasure(plan)}.")
