"""The digests of the tables' files. They name a damaged file before LanceDB parses it, and tell what is left over."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from storage import files

Inventory = Mapping[str, str]  # by path within a generation's folder


def digest_of(path: Path) -> str | None:
    """None if it is missing, or lies on a bad sector."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        if error.errno not in files.LOST:
            raise
        return None


def taken(folder: Path, names: Iterable[str], earlier: Inventory) -> dict[str, str]:
    """A file never changes once it is written, so only new ones are read."""
    return {name: earlier.get(name) or digest_of(folder / name) or "" for name in names}


def discrepancies(folder: Path, inventory: Inventory) -> list[str]:
    found = {name: digest_of(folder / name) for name in inventory}
    return [
        f"{folder.name}/{name} {'was altered or cut short' if digest else 'is missing or unreadable'}"
        for name, digest in found.items()
        if digest != inventory[name]
    ]


def sweep(folder: Path, inventory: Inventory) -> None:
    """Deletes the tables, and the files in tables, that `inventory` does not list."""
    tables = {name.partition("/")[0] for name in inventory}

    def unlisted(part: str) -> list[Path]:
        return [folder / part / name for name in files.names_in(folder / part) if f"{part}/{name}" not in inventory]

    for table in (folder / name for name in files.names_in(folder) if name.endswith(".lance")):
        if table.name not in tables:
            files.remove_tree(table)
            continue
        for path in (*unlisted(f"{table.name}/_versions"), *unlisted(f"{table.name}/_transactions")):
            path.unlink()
        for path in unlisted(f"{table.name}/data"):
            files.sync_folder(table / "_versions")  # a manifest must never outlive its data
            path.unlink()
