"""The whole life of a vault in real processes, with smollm2-135m and nothing scripted, under the eyes of spy.c."""

import base64
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from assistant.base import paths
from assistant.memory.vectors import vectors_of
from models.sound import decoded
from tests.adapters import checkpoint_in
from tests.assistant.importing.samples import SPOKEN, picture, write
from tests.leaks.terminal import in_a_terminal
from tests.preloading import compiled, needs_preloading
from tests.storage.support import opened
from tests.support import TEST_MODEL, line, write_lines

pytestmark = [pytest.mark.slow, needs_preloading]

HERE = Path(__file__).parent
FIRST, SECOND = "vermilion otter quadrille nutmeg", "saffron heron mazurka clove"
MARKED = ("Quillibet", "Marzipan", "Zwieback", "Fandango", "Xylograph", "Ombudsman", "vermilion", "mazurka")
LOGS = ("SPY_WRITES", "SPY_FILES", "SPY_NETWORK")


class Watched:
    """Every usual place for a file is inside `folder`."""

    def __init__(self, scratch):
        self.folder = scratch / "machine"
        self.folder.mkdir()
        self.logs = {name: scratch / name for name in LOGS}
        for log in self.logs.values():
            log.touch()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "DORMOUSE_"))}
        own = {
            "LD_PRELOAD": compiled(HERE / "spy.c", scratch),
            "PYTHONPATH": HERE.parents[1],
            "DORMOUSE_HOME": self.folder / "home",
            "DORMOUSE_MODELS": paths.models_folder(),
            "DORMOUSE_MODEL": TEST_MODEL,
            "TERM": "xterm-256color",
        }
        self.options = {
            "cwd": self.folder,
            "env": inherited | own | self.logs | dict.fromkeys(("HOME", "TMPDIR"), self.folder),
        }

    def run(self, *arguments, stdin="", status=0):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False, **self.options)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def commands(self, *steps):
        return self.run(HERE / "life.py", stdin="\n".join(map(json.dumps, steps)))

    def all_written(self):
        named = [self.folder / os.fsdecode(name) for name in self.logs["SPY_FILES"].read_bytes().split(b"\0")]
        files = [path for path in (*self.folder.rglob("*"), *named, self.logs["SPY_WRITES"]) if path.is_file()]
        return b"".join(os.fsencode(path) + path.read_bytes() for path in files)


@pytest.fixture(scope="module")
def life(store, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("life")
    watched, first, second = Watched(scratch), {"DORMOUSE_PASSPHRASE": FIRST}, {"DORMOUSE_PASSPHRASE": SECOND}
    transcript = write_lines(scratch / "Zwieback.jsonl", [line("I work at Marzipan Logistics.")])
    printed = watched.commands(
        (["init"], first),
        (["ask", "--brief", "My tortoise is called Quillibet."], first),
        (["import", transcript], first),
        (["remember", "My password hint is Fandango."], first),
        (["sleep"], first),
        (["ask", "--json", "What is my tortoise called?"], first),
        (["backup", "copy.dormouse"], first),
        (["export"], first),
    )
    with opened(watched.folder / "home/vault", FIRST) as vault:
        embeddings = [entry.embedding for entry in vault.entries.values() if entry.embedding]
    printed += watched.commands(
        (["forget", "--yes", "--matching", "Fandango"], first),
        (["passphrase"], first | {"DORMOUSE_NEW_PASSPHRASE": SECOND}),
        (["repair"], second),
        (["restore", "--replace", "copy.dormouse"], first),
        (["check"], first),
    )
    crash = (
        "import assistant.app.memory as memory, tui.commands\n"
        "memory.MemoryControls.export = lambda self: {}['Ombudsman']\ntui.commands.main()"
    )
    watched.options["env"] |= first
    report = watched.run("-c", crash, "export", status=1)
    with in_a_terminal([sys.executable, "-c", "from tui.commands import main; main()"], **watched.options) as terminal:
        terminal.see("awake")
        terminal.type("/remember I collect Xylograph prints.\r")
        terminal.see("Remembered")
        terminal.type("An unsent Ombudsman draft")
        terminal.see("draft")
        terminal.type("\x1bOQ")  # F2
        terminal.see("The vault is locked")
        terminal.type("\x11")  # Ctrl+Q
        terminal.see("\x1b[?1049l")
    return SimpleNamespace(
        watched=watched, printed=printed, report=report, screen=terminal.output, embeddings=embeddings
    )


def test_the_life_was_a_real_one(life):
    objects = [json.loads(text) for text in life.printed.splitlines() if text.startswith("{")]
    answer, records = objects[0], {record["id"]: record for record in objects[1:]}
    assert "Quillibet" in records[answer["sources"][0]]["text"]
    assert any(record["kind"] == "fact" and record["origin"]["via"] == "derived" for record in records.values())
    assert len(life.embeddings) > 5


def test_no_file_anywhere_was_given_a_marked_word(life):
    written = life.watched.all_written().lower()
    assert b"dmrw" in written
    spellings = [word.lower().encode(encoding) for word in MARKED for encoding in ("utf-8", "utf-16-le")]
    assert [spelling for spelling in spellings if spelling in written] == []


def test_nor_a_vector(life):
    written = life.watched.all_written()
    for embedding in life.embeddings:
        for spelling in (embedding.vectors, base64.b64encode(embedding.vectors), vectors_of(embedding).tobytes()):
            assert spelling[:24] not in written


def test_nor_did_a_crash_report_or_the_terminals_title_get_one(life):
    assert "KeyError" in life.report
    assert not any(word in life.report for word in MARKED)
    assert b"Xylograph" in life.screen
    assert not re.search(rb"\x1b\][012];|\x1bk", life.screen)


def test_no_connection_or_name_look_up_was_attempted(life):
    assert life.watched.logs["SPY_NETWORK"].read_text() == ""


def test_all_in_the_home_is_private(life):
    home = life.watched.folder / "home"
    assert [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_training_writes_nothing_but_the_sealed_adapter(store, tmp_path):
    checkpoint_in(store)
    watched = Watched(tmp_path)
    watched.run(HERE / "training.py")
    written = watched.all_written()
    assert len(written) > 10**6
    assert [mark for mark in (b"lora_a", b"lora_A", b"Quillibet") if mark in written] == []
    assert watched.logs["SPY_NETWORK"].read_text() == ""


def test_no_picture_sound_or_text_of_theirs_is_written(store, senses, tmp_path):
    watched, first = Watched(tmp_path), {"DORMOUSE_PASSPHRASE": FIRST}
    lines, folder = ("The tortoise that is called Quillibet", "sleeps under the stairs"), tmp_path / "in"
    write(folder / "note.png", picture(*lines))
    write(folder / "scan.pdf", picture(*lines, kind="PDF"))
    write(folder / "view.bmp", picture(kind="BMP"))
    write(folder / "memo.ogg", SPOKEN.read_bytes())
    printed = watched.commands(
        (["init"], first), (["watch", "add", str(folder)], first), (["sleep"], first), (["export"], first)
    )
    assert all(words in printed for words in ("Quillibet", "blue flower", "A guess at what it shows"))
    written, samples = watched.all_written(), decoded(SPOKEN.read_bytes())[8000:8016]
    heard = (samples.tobytes(), (samples * 2**15).round().astype("<i2").tobytes(), b"OggS\0\x02", b"WAVEfmt")
    seen = (b"\xff" * 2000, b"\x89PNG\r\n", b"JFIF\0")
    assert [mark for mark in (b"Quillibet", b"blue flower", b"A guess at", *heard, *seen) if mark in written] == []
    assert watched.logs["SPY_NETWORK"].read_text() == ""


def test_the_spy_would_have_noticed(tmp_path):
    watched = Watched(tmp_path)
    watched.run(
        "-c",
        "import socket, tempfile\n"
        "with tempfile.TemporaryFile() as file: file.write(b'Quillibet')\n"
        "with socket.create_server(('127.0.0.1', 0)) as own: socket.create_connection(own.getsockname())",
    )
    assert b"Quillibet" in watched.all_written()
    assert watched.logs["SPY_NETWORK"].read_text().split() == ["getaddrinfo", "connect"]
