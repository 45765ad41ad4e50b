"""The table and the plot."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.stream.cell import Result

Cells = Mapping[tuple[str, str], Sequence[Result]]  # by order and method
# It has learnt a task once so many answers in a row are that good.
WINDOW, LEARNT = 8, 0.75


def table(cells: Cells) -> Iterator[str]:
    yield "| Stream | Order | Method | Tests | Accuracy | Backward transfer | Examples needed | Tokens | Asleep |"
    yield "|---|---|---|---|---|---|---|---|---|"
    for stream in _streams(cells):
        for (order, method), results in cells.items():
            taught, final = (_of(results, stream, stage) for stage in ("taught", "final"))
            # A shuffled stream is never the last one taught, so it is held against the grouped order.
            taught = taught or _of(cells.get(("grouped", method), ()), stream, "taught")
            tests, along = final or taught, _along(results, stream)
            needed = next((seen for seen, accuracy in along if accuracy >= LEARNT), None)
            row = (
                f"{stream} | {order} | {method} | {len(tests)} | {_accuracy(tests):.2f}",
                f"{_accuracy(final) - _accuracy(taught):+.2f}" if taught and final else "",
                str(needed or f"over {along[-1][0]}") if along else "",
                f"{fmean(result.tokens for result in tests):.0f}",
                f"{sum(result.tokens for result in results if result.stage == 'sleep'):,}",
            )
            yield f"| {' | '.join(row)} |"


def chart(cells: Cells, path: Path) -> None:
    from matplotlib.figure import Figure

    streams = _streams(cells)
    figure = Figure(figsize=(1.5 + 3.2 * len(streams), 3.2), layout="constrained")
    for axes, stream in zip(figure.subplots(1, len(streams), sharey=True, squeeze=False)[0], streams, strict=True):
        for place, ((order, method), results) in enumerate(cells.items()):
            along, tests = _along(results, stream), _of(results, stream, "final") or _of(results, stream, "taught")
            label = method if order == "grouped" else f"{method}, {order}"
            width = len(cells) - place  # thinner on top of thicker, since methods often coincide
            [line] = axes.plot([seen for seen, _ in along], [right for _, right in along], label=label, linewidth=width)
            after = len(_of(results, stream, "learning")) + 2
            axes.plot(after, _accuracy(tests), "o", color=line.get_color(), markersize=3 + 2 * width)
        axes.set(title=stream, ylim=(-0.06, 1.06))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Examples seen (dot: the tests, after sleep)", fontsize="medium")
    figure.axes[0].set_ylabel(f"Accuracy on the last {WINDOW}")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=120)


def _along(results: Sequence[Result], stream: str) -> list[tuple[int, float]]:
    learning = _of(results, stream, "learning")
    return [(seen, _accuracy(learning[seen - WINDOW : seen])) for seen in range(WINDOW, len(learning) + 1)]


def _streams(cells: Cells) -> list[str]:
    return list(dict.fromkeys(result.stream for results in cells.values() for result in results if result.stream))


def _of(results: Sequence[Result], stream: str, stage: str) -> list[Result]:
    return [result for result in results if (result.stream, result.stage) == (stream, stage)]


def _accuracy(results: Sequence[Result]) -> float:
    return fmean(result.right for result in results)
