"""Plays streams of tasks with each method. Run it again after an interruption, and it goes on."""

import argparse
from pathlib import Path

from assistant import load_settings
from benchmarks.stream import report
from benchmarks.stream.cell import METHODS, moves_of, play
from benchmarks.stream.streams import GENERATED, read_stream
from storage.records import digest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", nargs="+", metavar="STREAM", help=f"a file, or one of {', '.join(GENERATED)}")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=["none", "exprag", "everything"])
    parser.add_argument("--orders", nargs="+", choices=["grouped", "shuffled"], default=["grouped"])
    parser.add_argument("--budget", type=int, default=500, help="the most cases that any method may keep")
    parser.add_argument("--quick", action="store_true", help="teach each task without asking it first")
    parser.add_argument("--state", type=Path, default=Path("build/stream"), help="delete it to start afresh")
    parser.add_argument("--chart", type=Path, metavar="FILE.png")
    options = parser.parse_args()
    streams, model = {Path(name).stem: read_stream(name) for name in options.streams}, load_settings().model
    cells = {}
    for order in options.orders:
        moves = list(moves_of(streams, order, options.quick))
        run = digest([model, str(options.budget), repr(moves)])
        for method in options.methods:
            cells[order, method] = play(options.state / run / f"{order} {method}", method, moves, options.budget)
    print(*report.table(cells), sep="\n")
    if options.chart:
        report.chart(cells, options.chart)


if __name__ == "__main__":
    main()
