"""Plays one conversation with each contender, in a process and a copy of the vault of its own."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import new_assistant, tell
from benchmarks.speed import report, terminal
from benchmarks.speed.contender import play
from benchmarks.speed.history import history

CONTENDERS = {
    "floor": "bare:floor",
    "typed": "dormouse:typed",
    "typed ending": "dormouse:typed_ending",
    "requests": "dormouse:requests",
    "pasted": "dormouse:pasted",
    "woken": "dormouse:woken",
    "recipe": "bare:recipe",
    "one-off": "dormouse:one_off",
    "recipe one-off": "bare:recipe_one_off",
}
APP = "app"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*CONTENDERS, APP], default=[*CONTENDERS, APP])
    parser.add_argument("--chart", type=Path, metavar="FILE.png")
    options = parser.parse_args()
    if names := [name for name in options.only if name != APP]:
        runs = _run_all(names)
        print(*report.table(runs), "", *report.ratios(runs), sep="\n", flush=True)
        if options.chart:
            report.chart(runs, options.chart)
    if APP in options.only:
        ours, empty = terminal.first_frames()
        print(f"First frame: {ours:.2f} s against {empty:.2f} s for an empty app: {ours / empty:.2f}", flush=True)
        print(f"Idle: {terminal.idle_share():.2%} of a core")


def _run_all(names: list[str]) -> dict[str, report.Run]:
    runs = {}
    with new_assistant() as assistant:
        tell(assistant, history())
        list(assistant.imports.index())
        assistant.close()
        for name in names:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                runs[name] = fresh.submit(play, name, CONTENDERS[name]).result()
    return runs


if __name__ == "__main__":
    main()
