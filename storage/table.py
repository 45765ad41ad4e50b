"""A LanceDB table. It sees random ids and sealed boxes, and nothing else."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from storage.errors import VaultDamaged

os.environ.setdefault("LANCEDB_LOG", "off")  # it would write over the app

# LanceDB syncs only when asked to, and ignores the option on `connect`.
OPTIONS = {"local_fsync": "true", "new_table_data_storage_version": "2.0"}
DELETIONS_AT_ONCE = 500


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

    def rows(self) -> Iterator[tuple[bytes, bytes]]:
        with _as_damage():
            for batch in self._table.search().limit(None).to_batches():
                yield from zip(batch["id"].to_pylist(), batch["box"].to_pylist(), strict=True)

    def append(self, ids: Sequence[bytes], boxes: Sequence[bytes]) -> None:
        import pyarrow

        with _as_os_error():
            self._table.add(pyarrow.table({"id": ids, "box": boxes}, schema=self._schema))

    def delete(self, ids: Sequence[bytes]) -> None:
        for start in range(0, len(ids), DELETIONS_AT_ONCE):
            listed = ", ".join(f"X'{row_id.hex()}'" for row_id in ids[start : start + DELETIONS_AT_ONCE])
            with _as_os_error():
                self._table.checkout_latest()  # an append that reported failure may still have landed
                self._table.delete(f"id IN ({listed})")


def _drop_unwritten_manifests(folder: Path) -> None:
    """A power cut can leave an empty manifest, which hides all earlier versions."""
    for manifest in (folder / "_versions").glob("*.manifest"):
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
