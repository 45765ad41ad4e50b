"""Prints how many faults were survived. The first one that is not ends the run with its traceback."""

import argparse
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from storage import keys
from tests.faults.damage import damage_everywhere
from tests.faults.interruptions import Trials
from tests.faults.operations import OPERATIONS, make_home
from tests.faults.replacements import REPLACEMENTS
from tests.preloading import run_preloaded

COLUMNS = ("calls", "crashes", "I/O errors", "full disks")
TRIALS = {label: partial(Trials, operation) for label, operation in OPERATIONS.items()} | REPLACEMENTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", type=int, default=1, metavar="N", help="fail only every Nth call")
    parser.add_argument("--bytes", type=int, default=1, metavar="N", help="flip only every Nth byte")
    parser.add_argument("--drafts", type=int, default=1, metavar="N", help="crash a new vault only at every Nth call")
    parser.add_argument("--only", nargs="+", choices=[*TRIALS, "damage"], default=[*TRIALS, "damage"])
    options = parser.parse_args()
    keys.COST = keys.Argon2Cost(memory_kib=64, iterations=1, lanes=1)
    # In RAM, since it is the model in disk.py that decides what a sync saves.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as name:
        scratch = Path(name).resolve()
        make_home(original := scratch / "original")
        print("| Operation |", " | ".join(COLUMNS), "|\n|---|---|---|---|---|")
        for label in filter(options.only.__contains__, TRIALS):
            trials = TRIALS[label](original, scratch)
            trials.crash_everywhere(options.drafts)
            trials.fail_everywhere(options.failures)
            print(f"| {label} |", " | ".join(str(trials.counts[column]) for column in COLUMNS), "|", flush=True)
        if "damage" in options.only:
            counts = damage_everywhere(original, scratch, options.bytes)
            print(", ".join(f"{count} {kind}" for kind, count in counts.items()))


if os.environ.get("LD_PRELOAD", "").endswith("intercept.so"):
    main()
else:
    sys.exit(run_preloaded(Path(__file__).with_name("intercept.c"), "-m", "tests.faults", *sys.argv[1:]))
