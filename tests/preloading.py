"""Runs Python under a small C library that stands between it and the system. Linux only."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

needs_preloading = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and cc")


def compiled(source, folder):
    library = Path(folder, f"{source.stem}.so")
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", "-o", library, source, "-ldl"], check=True)
    return str(library)


def run_preloaded(source, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.call([sys.executable, *arguments], env=os.environ | {"LD_PRELOAD": compiled(source, folder)})
