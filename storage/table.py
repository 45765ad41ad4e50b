"""A LanceDB table. It sees random ids and sealed rows, and nothing else."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from storage import files
from storage.errors import VaultDamaged
from storage.frames import Frame

os.environ.setdefault("LANCEDB_LOG", "off")  # it would write over the app
os.environ["LANCE_USE_VERSION_HINT"] = "0"  # the one file that LanceDB would change after writing it

# LanceDB syncs only when asked to, and ignores the option on `connect`. Version 2.0 stores values as they are.
OPTIONS = {"local_fsync": "true", "new_table_data_storage_version": "2.0"}


class Table:
    """Failed writes raise OSError, and failed reads VaultDamaged."""

    def __init__(self, folder: Path, name: str, *, create: bool = False) -> None:
        import lancedb
        import pyarrow

        self._schema = pyarrow.schema([("id", pyarrow.binary(16)), ("box", pyarrow.large_binary())])
        self.folder = folder / f"{name}.lance"
        self._table: Any
        if create:
            with _as_os_error():
                self._table = lancedb.connect(folder).create_table(name, schema=self._schema, storage_options=OPTIONS)
        else:
            _drop_unwritten_manifests(self.folder)
            with _as_damage():
                self._table = lancedb.connect(folder).open_table(name, storage_options=OPTIONS)

    def frames(self) -> Iterator[Frame]:
        with _as_damage():
            for batch in self._table.search().limit(None).to_batches():
                for row_id, data in zip(batch["id"].to_pylist(), batch["box"].to_pylist(), strict=True):
                    yield Frame(row_id or b"", data or b"")

    def append(self, frames: Sequence[Frame]) -> None:
        import pyarrow

        with _as_os_error():
            self._table.add(pyarrow.table(list(zip(*frames, strict=True)), schema=self._schema))

    def needed_files(self) -> list[str]:
        """The table's data and its newest manifest, as paths from the folder that holds the table."""
        newest = min(path.name for path in _manifests(self.folder))  # their names count down
        data = files.names_in(self.folder / "data")
        own = [f"_versions/{newest}", *(f"data/{name}" for name in data if name.endswith(".lance"))]
        return [f"{self.folder.name}/{name}" for name in own]


def _manifests(folder: Path) -> list[Path]:
    return [folder / "_versions" / name for name in files.names_in(folder / "_versions") if name.endswith(".manifest")]


def _drop_unwritten_manifests(folder: Path) -> None:
    """A power cut can leave an empty manifest, which hides all earlier versions."""
    for manifest in _manifests(folder):
        if manifest.stat().st_size == 0:
            manifest.unlink()


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        raise OSError(str(error)) from error


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a corrupt file can make Rust panic, which is no Exception
        raise VaultDamaged(f"LanceDB cannot read its table ({str(error).splitlines()[0]})") from error
