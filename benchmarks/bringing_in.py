"""The memory that a large export needs: python -m benchmarks.bringing_in

It runs no model. The text is that of `benchmarks.scale`, among tool output and metadata as in ChatGPT's exports.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.harness import PASSPHRASE, new_vault
from benchmarks.scale import messages

TURNS, SENTENCES_IN_A_REPLY = 6, 12
DORMOUSE = "from tui.commands import main; main()"
# What the vault and its index hold once all else has been freed.
RESIDENT = f"""
import psutil
from assistant import LocalAssistant, load_settings
assistant = LocalAssistant.open(load_settings(), {PASSPHRASE!r})
assistant.core.memory.load_index()
print(psutil.Process().memory_info().rss)
"""


def conversations() -> Iterator[dict[str, Any]]:
    texts = (message.text for message in messages(seed=0))
    for number in itertools.count():
        mapping = {}
        for turn, role in enumerate(["user", "tool", "assistant"] * TURNS):
            text = " ".join(itertools.islice(texts, 1 if role == "user" else SENTENCES_IN_A_REPLY))
            cited = [{"url": "https://example.org", "start": start, "snippet": text[:200]} for start in range(10)]
            message = {
                "author": {"role": role},
                "create_time": 1_700_000_000 + 3600 * number + turn,
                "content": {"content_type": "text", "parts": [text]},
                "metadata": {"citations": cited if role == "assistant" else []},
            }
            mapping[str(turn)] = {"parent": str(turn - 1), "message": message}
        yield {"id": f"c{number}", "title": f"Chat {number}", "mapping": mapping, "current_node": str(len(mapping) - 1)}


def write_export(path: Path, size: float) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        for separator, conversation in zip(itertools.chain("[", itertools.repeat(",")), conversations(), strict=False):
            if (size := size - file.write((separator + json.dumps(conversation)).encode())) < 0:
                break
        file.write(b"]")


def peak_of(*arguments: str) -> str:
    started, peak = time.monotonic(), 0
    variables = os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE}
    with psutil.Popen([sys.executable, "-c", DORMOUSE, *arguments], env=variables) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    assert process.returncode == 0
    return f"{time.monotonic() - started:.0f} s, at most {peak / 1e6:,.0f} MB"


def resident() -> float:
    return int(subprocess.check_output([sys.executable, "-c", RESIDENT])) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=1.0)
    size = parser.parse_args().gigabytes * 1e9
    with tempfile.TemporaryDirectory() as folder, new_vault():
        write_export(path := Path(folder, "export.zip"), size)
        empty = resident()
        print("Preview:", peak_of("import", "--dry-run", str(path)))
        print("Import:", peak_of("import", "--yes", "--later", str(path)))
        print(
            f"The vault with its index then holds {resident() - empty:,.0f} MB more than an empty one's {empty:,.0f} MB"
        )


if __name__ == "__main__":
    main()
