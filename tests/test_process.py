"""The command as its own process."""

import os
import subprocess
import sys

import pytest

from assistant.importing.formats.jsonl import LARGEST_FILE
from tests.support import PASSPHRASE

pytestmark = pytest.mark.slow

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="asks Linux about the process")
# Room for Python and LanceDB, and not for any of the inputs.
CAPPED = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2**30,) * 2); r.setrlimit(r.RLIMIT_CPU, (30, 30)); main()"


def dormouse(*arguments, program="main()", status=0, stdin=subprocess.DEVNULL, **variables):
    done = subprocess.run(
        [sys.executable, "-c", f"from tui.commands import main\n{program}", *arguments],
        stdin=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE} | variables,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done.stdout + (done.stderr if status else "")


def after_main(statement):
    return f"import ctypes, subprocess, sys\ntry: main()\nfinally: {statement}"


def test_help_and_version_load_no_heavy_library():
    for flag in ("--help", "--version"):
        loaded = set(dormouse(flag, program=after_main("print(*sys.modules)")).split())
        assert "click" in loaded
        assert not loaded & {"torch", "llama_cpp", "sentence_transformers", "transformers", "lancedb", "textual"}


def test_the_first_frame_does_not_wait_for_the_core():
    loaded = set(dormouse(program="import sys, tui.app; print(*sys.modules)").split())
    assert "tui.screens.secret" in loaded
    assert not loaded & {"numpy", "assistant.memory.store", "tui.screens.chat"}


def test_answering_needs_no_torch(store, vault):
    dormouse("remember", "My tortoise is called Gus.")
    loaded = set(
        dormouse("ask", "--brief", "What is my tortoise called?", program=after_main("print(*sys.modules)")).split()
    )
    assert "onnxruntime" in loaded
    assert not loaded & {"torch", "transformers"}


def test_a_crash_on_any_thread_is_reported_without_its_message():
    program = after_main("import threading; threading.Thread(target=int, args=[sys.argv[0] + 'secret']).start()")
    report = dormouse("nonsense", program=program, status=2)
    assert "ValueError" in report
    assert "secret" not in report


@on_linux
def test_it_cannot_dump_core():
    program = after_main(
        "print(ctypes.CDLL(None).prctl(3, 0, 0, 0, 0), flush=True); subprocess.run('ulimit -Hc', shell=True)"
    )
    assert dormouse("--version", program=program).split()[-2:] == ["0", "0"]


@on_linux
def test_no_child_inherits_a_passphrase(vault, tmp_path):
    command = f"env > {tmp_path / 'seen'}; echo {PASSPHRASE}"
    for given in ({}, {"DORMOUSE_PASSPHRASE": ""}):
        secrets = {"DORMOUSE_PASSPHRASE_COMMAND": command, "DORMOUSE_NEW_PASSPHRASE": PASSPHRASE} | given
        inherited = dormouse("check", program=after_main("subprocess.run('env')"), **secrets)
        assert "DORMOUSE_HOME" in inherited
        assert PASSPHRASE not in inherited
    assert "PASSPHRASE" not in (tmp_path / "seen").read_text()


@on_linux
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(vault, home, tmp_path):
    def refusal(*arguments, **options):
        return dormouse(*map(str, arguments), program=CAPPED, status=1, **options)

    huge, deep = tmp_path / "huge.jsonl", tmp_path / "deep.jsonl"
    huge.touch()
    os.truncate(huge, LARGEST_FILE + 1)
    deep.write_text('{"text": ' + "[" * 5_000_000)
    file, line, nesting = refusal("import", huge, "/dev/zero", deep).splitlines()
    assert "limit of 2,000,000,000 bytes" in file
    assert "limit of 16,000,000 characters" in line
    assert "limit of 100 levels" in nesting
    with huge.open() as endless:
        assert "limit of 1,000,000 characters" in refusal("remember", stdin=endless)
    (home / "config.toml").symlink_to("/dev/zero")
    assert "limit of 100,000 characters" in refusal("check")
