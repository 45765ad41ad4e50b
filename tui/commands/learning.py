import sys

import click

from assistant import Assistant, InputError
from tui.commands import inputs, unlocking
from tui.commands.memory import index_what_was_saved
from tui.commands.models import warn_if_model_is_unfit
from tui.commands.outputs import emit, emit_json, inform, record_line, with_progress
from tui.wording import counted, how_it_fared, teach_outcome

MOST_PIPED = 20_000_000


@click.command()
@click.argument("file", metavar="FILE", type=click.Path(allow_dash=True, readable=False))
@click.option("--later", is_flag=True, help="Store the tasks, and leave the practice to the next sleep.")
@inputs.json_option
def teach(file: str, later: bool, as_json: bool) -> None:
    """Practise on JSON Lines of environment, task and answer."""
    if not later:
        warn_if_model_is_unfit()
    with unlocking.open_assistant() as assistant:
        learning = assistant.learning
        report = (
            learning.teach_lines(_piped_lines()) if file == "-" else learning.teach(inputs.path_for(assistant, file))
        )
        if as_json:
            emit_json(report)
        else:
            emit(teach_outcome(report))
        if later:
            index_what_was_saved(assistant)
            return
        inform("They are stored. If the practice is interrupted, any sleep finishes it.")
        with_progress(assistant.sleep.practise())
        _report_practice(assistant, report.environments)


@click.command()
@click.option("--off", "to_switch_off", multiple=True, metavar="ID", help="Stop using this advice.")
@click.option("--on", "to_switch_on", multiple=True, metavar="ID", help="Allow it again.")
@inputs.json_option
def learnt(to_switch_off: tuple[str, ...], to_switch_on: tuple[str, ...], as_json: bool) -> None:
    """Show what experience has taught it, and how each part has fared."""
    with unlocking.open_assistant() as assistant:
        for advice_id in (*to_switch_off, *to_switch_on):
            assistant.learning.switch(advice_id, on=advice_id in to_switch_on)
        subjects = assistant.learning.environments()
    for subject in subjects:
        if as_json:
            emit_json(subject)
            continue
        emit(f"{subject.title}: {counted(len(subject.cases), 'case')}")
        for each in subject.learnt:
            emit(f"  {record_line(each.advice)}\n      {how_it_fared(each)}")
    if not subjects:
        inform("Nothing yet.")


def _piped_lines() -> str:
    if len(text := sys.stdin.read(MOST_PIPED + 1)) > MOST_PIPED:
        raise InputError(
            f"Nothing was taught: standard input is past its limit of {MOST_PIPED:,} characters. Use a file."
        )
    return text


def _report_practice(assistant: Assistant, environments: tuple[str, ...]) -> None:
    for subject in assistant.learning.environments():
        outcomes = [case.outcome for case in subject.cases if case.outcome and case.judge == "teacher"]
        if subject.environment in environments and outcomes:
            inform(f"{subject.title}: {outcomes.count('success')} of {len(outcomes)} right at the first try.")
            for each in subject.learnt:
                inform(f"  {record_line(each.advice)}\n      {how_it_fared(each)}")
