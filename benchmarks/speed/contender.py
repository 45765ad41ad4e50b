"""Runs one contender on a copy of the vault. Give it a process of its own, so that the peak memory is its own too."""

import os
import resource
import shutil
import sys
import tempfile
from pkgutil import resolve_name

from benchmarks.speed.report import Run

BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024


def play(name: str, function: str) -> Run:
    waits = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["DORMOUSE_HOME"] = shutil.copytree(os.environ["DORMOUSE_HOME"], home, dirs_exist_ok=True)
        for wait in resolve_name(f"benchmarks.speed.{function}")():
            waits.append(wait)
            times = f"{wait.first_word:.2f} s, {wait.last_word:.2f} s, {wait.tokens_read} read"
            print(f"{name} {len(waits)}: {times}: {wait.answer[:70]!r}", file=sys.stderr, flush=True)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Run(waits, peak * BYTES_IN_MAXRSS)
