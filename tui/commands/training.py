from collections.abc import Iterable, Iterator

import click

from assistant import Notice, Progress, TrainReport
from tui.commands import inputs, unlocking
from tui.commands.models import warn_if_model_is_unfit
from tui.commands.outputs import emit, emit_all, emit_json, inform, with_progress


@click.command()
@click.option("--minutes", type=inputs.Minutes(10**4), default=20, metavar="N", help="For N minutes (20).")
@inputs.json_option
def train(minutes: float, as_json: bool) -> None:
    """Train an adapter on your memories, and use it if it is better."""
    warn_if_model_is_unfit()
    with unlocking.open_assistant() as assistant:
        [report] = with_progress(_telling(assistant.training.train(minutes)))
    if as_json:
        emit_json(report)
    else:
        emit(report.outcome)


@click.group(invoke_without_command=True)
@inputs.json_option
@click.pass_context
def adapters(context: click.Context, as_json: bool) -> None:
    """List the adapters. A star marks the one in use."""
    if context.invoked_subcommand:
        return
    with unlocking.open_assistant() as assistant:
        found = assistant.training.adapters()
    emit_all(
        found,
        as_json,
        lambda one: f"{'*' if one.in_use else ' '} {one.number:>3}  {one.at:%Y-%m-%d}  {one.model}  {one.figures}",
        "None yet. `dormouse train` trains one.",
    )


@adapters.command()
@click.argument("number", type=click.IntRange(1, 10**9))
def use(number: int) -> None:
    """Put one to use."""
    with unlocking.open_assistant() as assistant:
        assistant.training.use(number)
    _say_in_use(number)


@adapters.command()
def off() -> None:
    """Use the model as it was published."""
    with unlocking.open_assistant() as assistant:
        assistant.training.use(None)
    _say_in_use(None)


@adapters.command()
def rollback() -> None:
    """Go back to the one before."""
    with unlocking.open_assistant() as assistant:
        _say_in_use(assistant.training.roll_back())


def _say_in_use(number: int | None) -> None:
    inform(f"Adapter {number} is in use." if number else "No adapter is in use.")


def _telling(events: Iterable[Progress | Notice | TrainReport]) -> Iterator[Progress | TrainReport]:
    for event in events:
        if isinstance(event, Notice):
            inform(event.text)
        else:
            yield event
