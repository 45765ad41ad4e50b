"""Fits those heads and taggers anew whose examples have changed, into assistant/language/fitted/."""

from concurrent.futures import ProcessPoolExecutor

from assistant.base import paths
from assistant.language.changes import ChangeHead
from assistant.language.parser import SHIPPED
from assistant.language.reader import Reader
from models.encoders import Embedder, Verifier
from models.store import ModelStore


def main() -> None:
    with ProcessPoolExecutor(2) as pool:
        used = set().union(*pool.map(_fit, (True, False)))
    for file in SHIPPED.iterdir():
        if file.name not in used:
            file.unlink()


def _fit(tagger_first: bool) -> set[str]:
    """Fits all that the other process has not taken yet, and returns the names of the files in use."""
    store = ModelStore(paths.models_folder())
    reader = Reader(Embedder(store), SHIPPED)
    if tagger_first:
        reader.parser.read_as("remind me", "remind")
        ChangeHead(reader, Verifier(store)).load()
    reader.load()
    return reader.fits.used


if __name__ == "__main__":
    main()
