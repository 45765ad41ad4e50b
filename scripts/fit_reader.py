"""Fits the heads and the tagger anew, into assistant/language/fitted/. Run it after changing their examples."""

import shutil
from concurrent.futures import ProcessPoolExecutor

from assistant.base import paths
from assistant.language.parser import SHIPPED
from assistant.language.reader import Reader
from models.encoders import Embedder
from models.store import ModelStore


def main() -> None:
    shutil.rmtree(SHIPPED, ignore_errors=True)
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(_fit, (True, False)))
    for lock in SHIPPED.glob("*.lock"):
        lock.unlink()


def _fit(tagger_first: bool) -> None:
    """Fits all that the other process has not taken yet."""
    reader = Reader(Embedder(ModelStore(paths.models_folder())), SHIPPED)
    if tagger_first:
        reader.parser.read_as("remind me", "remind")
    reader.load()


if __name__ == "__main__":
    main()
