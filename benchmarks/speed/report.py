"""The tables and the chart."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import median

from msgspec import Struct

from benchmarks.speed.script import ENDING, OPENING, Wait


class Run(Struct, frozen=True):
    waits: list[Wait]
    peak_bytes: int

    @property
    def about_the_past(self) -> list[Wait]:
        return [wait for wait in self.waits if wait.turn.expect]

    @property
    def first_word(self) -> float:
        return median(wait.first_word for wait in self.about_the_past)

    @property
    def whole_answer(self) -> float:
        return median(wait.last_word for wait in self.about_the_past)


def table(runs: Mapping[str, Run]) -> Iterator[str]:
    yield "| | First word | Slowest | Other turns | Whole answer | Tokens read | Tokens/s | Right | Peak memory |"
    yield "|---|---|---|---|---|---|---|---|---|"
    for name, run in ((name, run) for name, run in runs.items() if run.about_the_past):
        cells = (
            f"{run.first_word:.2f} s",
            f"{max(wait.first_word for wait in run.waits):.1f} s",
            _median((wait.first_word for wait in run.waits if not wait.turn.expect), "{:.2f} s"),
            f"{run.whole_answer:.2f} s",
            _median((wait.tokens_read for wait in run.about_the_past), "{:.0f}"),
            _median((wait.tokens_per_second for wait in run.waits), "{:.1f}"),
            str(sum(wait.is_right for wait in run.waits)),
            f"{run.peak_bytes / 1e9:.2f} GB",
        )
        yield f"| {name} | {' | '.join(cells)} |"


def ratios(runs: Mapping[str, Run]) -> Iterator[str]:
    """Those for which the contenders were run."""
    for ours, theirs in (("typed", "recipe"), ("typed", "floor"), ("pasted", "recipe"), ("woken", "pasted")):
        if ours in runs and theirs in runs:
            yield f"First word, {ours} against {theirs}: {runs[ours].first_word / runs[theirs].first_word:.3f}"
    if "typed" in runs and "floor" in runs:
        own, floor = (
            median(w.first_word for w in runs[name].waits if not w.turn.expect) for name in ("typed", "floor")
        )
        yield f"First word on the other turns, typed against floor: {own / floor:.3f}"
    if "typed" in runs and "requests" in runs:
        waits = runs["requests"].waits
        usual, slowest = (pick([wait.last_word for wait in waits]) for pick in (median, max))
        share = slowest / runs["typed"].whole_answer
        yield f"A request is confirmed in {usual:.2f} s, and at worst {slowest:.2f} s: {share:.3f} of a whole answer"
    if "one-off" in runs and "recipe one-off" in runs:
        yield f"One-off against the recipe: {runs['one-off'].whole_answer / runs['recipe one-off'].whole_answer:.3f}"
    for name in filter(runs.__contains__, ("recipe", "floor", "typed", "pasted")):
        waits = runs[name].waits
        yield f"Turns 16 to 20 against turns 1 to 5, {name}: {_growth(waits[OPENING], waits[ENDING])}"
    if "typed" in runs and "typed ending" in runs:
        growth = _growth(runs["typed ending"].waits, runs["typed"].waits[ENDING])
        yield f"Turns 16 to 20 against the same turns in a new conversation, typed: {growth}"
    for name in filter(runs.__contains__, ("typed", "pasted") if "floor" in runs else ()):
        pairs = zip(runs[name].waits, runs["floor"].waits, strict=True)
        speeds = ((ours.tokens_per_second, bare.tokens_per_second) for ours, bare in pairs)
        yield f"Writing speed, {name} against floor: {_median((a / b for a, b in speeds if a and b), '{:.2f}')}"


def chart(runs: Mapping[str, Run], path: Path) -> None:
    from matplotlib.figure import Figure

    lines = {
        "recipe": ("The usual recipe", "#c0392b"),
        "pasted": ("Dormouse, pasted", "#85b8dc"),
        "typed": ("Dormouse, typed", "#1f5f99"),
        "floor": ("No memory at all", "#888888"),
    }
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, (label, colour) in lines.items():
        if run := runs.get(name):
            seconds = [wait.first_word for wait in run.waits]
            axes.plot(range(1, len(seconds) + 1), seconds, marker=".", label=label, color=colour)
    axes.set(xlabel="Turn (the even ones ask about the past)", ylabel="Seconds to the first word", ylim=0)
    axes.set_xticks(range(2, 21, 2))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=130)


def _growth(early: list[Wait], late: list[Wait]) -> str:
    """The two may hold different shares of questions about the past, so each kind counts apart."""

    def ratio(about_the_past: bool) -> float:
        before, after = (
            median(wait.first_word for wait in waits if bool(wait.turn.expect) == about_the_past)
            for waits in (early, late)
        )
        return after / before

    return f"{ratio(True):.2f} about the past, {ratio(False):.2f} otherwise"


def _median(values: Iterable[float | None], pattern: str) -> str:
    known = [value for value in values if value is not None]
    return pattern.format(median(known)) if known else ""
