"""What an attached `recall` costs beside starting the command at all: python -m benchmarks.attaching"""

import itertools
import os
import subprocess
import sys
from contextlib import closing
from functools import partial
from statistics import median

import msgspec

from assistant import Opening, load_settings
from assistant.base import paths
from benchmarks.harness import PASSPHRASE, import_rows, new_vault
from benchmarks.scale import messages, milliseconds
from storage import keyfiles
from storage.keys import unwrap

MESSAGES, RUNS = 5000, 15


def run(*arguments: str) -> None:
    command = [sys.executable, "-c", "from tui.commands import main; main()", *arguments]
    subprocess.run(command, env=os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE}, capture_output=True, check=True)


def main() -> None:
    with new_vault(), closing(Opening(load_settings()).unlock(PASSPHRASE)) as holder:
        said = list(itertools.islice(messages(seed=0), MESSAGES))
        import_rows(holder, msgspec.to_builtins(said))
        list(holder.imports.index())
        holder.memory.recall("Has all of it loaded?")
        rounds = [
            (
                milliseconds(partial(run, "--version")),
                milliseconds(partial(unwrap, keyfiles.read(paths.vault_folder()), PASSPHRASE)),
                milliseconds(partial(run, "recall", f"What did I say about {' '.join(message.text.split()[-3:])}")),
            )
            for message in said[:RUNS]
        ]
    version, derivation, recall = map(median, zip(*rounds, strict=True))
    print(f"--version {version:.0f} ms, a key derivation {derivation:.0f} ms, attached recall {recall:.0f} ms")
    print(f"Beyond those two: {recall - version - derivation:.0f} ms")


if __name__ == "__main__":
    main()
