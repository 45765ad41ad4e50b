import click

from assistant import ForgetPlan, ForgetRequest, InputError
from tui.commands import inputs
from tui.commands.outputs import emit, emit_json, inform, record_line
from tui.wording import tally


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--matching", is_flag=False, flag_value="-", metavar="TEXT", help="All that holds TEXT literally, in any case."
)
@click.option("--keep-nothing", is_flag=True, help="Also erase the other facts that came from the erased messages.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@inputs.json_option
def forget(
    ids: tuple[str, ...], matching: str | None, keep_nothing: bool, yes: bool, dry_run: bool, as_json: bool
) -> None:
    """Show what will go, then erase it for good."""
    if not ids and matching is None:
        raise click.UsageError("Give the ids to forget, or --matching TEXT.")
    request = ForgetRequest(ids, None if matching is None else inputs.text_from((matching,)).strip())
    with inputs.open_assistant() as assistant:
        plan = assistant.plan_forgetting(request, keep=() if keep_nothing else None)
        if as_json:
            emit_json(plan)
        else:
            _show(plan)
        if not plan.erase:
            inform("Nothing matches.")
        elif not dry_run:
            if not yes:
                _confirm(plan)
            assistant.forget(request, keep=[fact.id for fact in plan.keep])
            inform(f"Erased {tally(plan.erase)}.")


def _show(plan: ForgetPlan) -> None:
    for heading, records in (("To erase:", plan.erase), ("To keep, as your own statements:", plan.keep)):
        if records:
            emit("\n".join([heading, *map(record_line, records)]))


def _confirm(plan: ForgetPlan) -> None:
    if not inputs.can_ask():
        raise InputError("Nothing was erased, since there is no terminal to confirm it. Add --yes.")
    click.confirm(f"Erase {tally(plan.erase)}? It cannot be undone.", abort=True, err=True)
