"""Fits the reader of requests anew, into assistant/language/fitted/. Run it after changing its examples."""

import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from assistant.base import paths
from assistant.language.parser import SHIPPED, Parser
from models.encoders import Embedder
from models.fitted import Fits
from models.store import ModelStore


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
        list(pool.map(_fit, ("head", "tagger"), [Path(folder)] * 2))
        shutil.rmtree(SHIPPED, ignore_errors=True)
        shutil.copytree(folder, SHIPPED, ignore=shutil.ignore_patterns("*.lock"))


def _fit(part: str, folder: Path) -> None:
    getattr(Parser(Embedder(ModelStore(paths.models_folder())), Fits(folder)), part)


if __name__ == "__main__":
    main()
