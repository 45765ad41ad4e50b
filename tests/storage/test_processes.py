import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from storage.errors import VaultError, VaultInUse
from tests.storage.support import entry, fill, opened, stored

WRITER = """
import itertools, sys
from pathlib import Path
from tests.storage.support import entry, opened

with opened(Path(sys.argv[1])) as vault:
    for number in itertools.count():
        vault.commit([entry(str(number))])
        print(number, flush=True)
"""


@contextmanager
def another_process_writing(folder):
    command = [sys.executable, "-c", WRITER, folder]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_second_process_is_refused_until_the_first_is_killed_and_then_finds_all_that_was_acknowledged(folder):
    with another_process_writing(folder) as writer:
        acknowledged = [writer.stdout.readline().strip() for _ in range(10)]
        with pytest.raises(VaultInUse):
            stored(folder)
        writer.kill()
        acknowledged += writer.stdout.read().split()
    with opened(folder) as vault:
        assert list(vault.entries)[: len(acknowledged)] == acknowledged
        assert vault.check() == []


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
def test_deleting_the_lock_file_does_not_make_two_writers(folder):
    with opened(folder) as first:
        folder.with_name("vault.lock").unlink()
        fill(folder, "second")
        with pytest.raises(VaultError, match="deleted while in use"):
            first.commit([entry("first")])
    assert stored(folder) == ["second"]
