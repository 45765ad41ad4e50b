"""The files in `examples/`, on which the heads and the tagger are fitted."""

import hashlib
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

_PACKAGE = files("assistant.language")


def examples(name: str) -> dict[str, Any]:
    return tomllib.loads((_PACKAGE / "examples" / f"{name}.toml").read_text(encoding="utf-8"))


def examples_in(folder: str) -> list[dict[str, Any]]:
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in toml_files(_PACKAGE / "examples" / folder)]


def requests() -> list[tuple[str, str, str]]:
    """Lists the text, the group and the name of each row of `requests.toml`."""
    tables = examples("requests").items()
    return [(text, group, name) for group, table in tables for name, texts in table.items() for text in texts]


def version_of(*paths: str) -> str:
    """Returns a digest of some files and folders of this package, which is far quicker than drawing their rows."""
    found = (file for path in paths for file in toml_files(_PACKAGE.joinpath(*path.split("/"))))
    # As text, so that the ends of lines that git gives on Windows make no difference.
    return hashlib.sha256("\0".join(file.read_text(encoding="utf-8") for file in found).encode()).hexdigest()


def toml_files(place: Traversable) -> Iterator[Traversable]:
    if place.is_dir():
        for inner in sorted(place.iterdir(), key=lambda inner: inner.name):
            yield from toml_files(inner)
    elif place.name.endswith(".toml"):
        yield place
