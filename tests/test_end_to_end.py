"""The command as its own process, with smollm2-135m and nothing scripted."""

import json
import os
import subprocess
import sys

from tests.support import PASSPHRASE, files_holding

OFFLINE = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os.write(2, f"network: {event}".encode())
        os._exit(9)
sys.addaudithook(refuse)
from tui.commands import main
"""


def dormouse(*arguments, stdin="", program=OFFLINE + "main()", status=0):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE},
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done.stdout + (done.stderr if status else "")


def test_tell_sleep_and_recall_offline_in_a_private_vault(store, home):
    dormouse("init")
    told = ["My tortoise is called Quillibet.", "I work at Marzipan Logistics."]
    dormouse("ask", "--batch", "--json", "--brief", stdin="\n".join(json.dumps({"text": text}) for text in told))
    dormouse("sleep")
    answer = json.loads(dormouse("ask", "--json", "--batch", stdin='{"text": "What is my tortoise called?"}'))
    records = {record["id"]: record for record in map(json.loads, dormouse("export").splitlines())}

    assert answer["answer"]
    assert "Quillibet" in records[answer["sources"][0]]["text"]
    facts = [record for record in records.values() if record["kind"] == "fact"]
    assert facts
    assert all(records[source]["text"] in told for fact in facts for source in fact["sources"])
    assert files_holding(home, "Quillibet", "Marzipan", "tortoise") == []
    if os.name == "posix":
        assert [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_help_and_version_load_no_heavy_library():
    program = OFFLINE + "try: main()\nfinally: print(*sys.modules)"
    for flag in ("--help", "--version"):
        loaded = set(dormouse(flag, program=program).split())
        assert "click" in loaded
        assert not loaded & {"torch", "llama_cpp", "sentence_transformers", "transformers", "lancedb", "textual"}


def test_a_crash_shows_no_secret():
    program = OFFLINE + "import assistant\nassistant.Assistant.create_vault = staticmethod(lambda key: {}[key])\nmain()"
    report = dormouse("init", program=program, status=1)
    assert "KeyError" in report
    assert PASSPHRASE not in report
