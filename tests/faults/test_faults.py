"""A sample of what `python -m tests.faults` tries in full."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.operations import OPERATIONS
from tests.faults.replacements import REPLACEMENTS
from tests.preloading import needs_preloading

pytestmark = pytest.mark.slow


@needs_preloading
def test_the_vault_survives():
    command = [sys.executable, "-m", "tests.faults", "--failures", "7", "--bytes", "101", "--drafts", "50"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    rows = [row.strip("| ").split(" | ") for row in done.stdout.splitlines()[2:-1]]
    assert [name for name, *_ in rows] == [*OPERATIONS, *REPLACEMENTS]
    assert all(int(count) >= 4 for _, *counts in rows for count in counts)
