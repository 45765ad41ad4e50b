"""The two copies of the wrapped keys, and the journal through which both are replaced at once.

The copies are overwritten in place, because a rename would leave the old data key in the disk's free blocks.
A complete journal is what makes that atomic: once it is there, it is the key file that counts.
"""

import hashlib
from pathlib import Path

import msgspec

from storage import files
from storage.errors import VaultDamaged, VaultError
from storage.keys import FORMAT, Versioned, WrappedKeys

COPIES = ("keys.a", "keys.b")
JOURNAL = "keys.next"


def read(folder: Path) -> WrappedKeys:
    intact = [keys for name in (*COPIES, JOURNAL) if (keys := _decode(files.read(folder / name)))]
    if not intact:
        raise VaultDamaged(f"neither {' nor '.join(COPIES)} can be read")
    return max(intact, key=lambda keys: keys.generation)


def faulty_copies(folder: Path, keys: WrappedKeys) -> list[str]:
    return [name for name in COPIES if _decode(files.read(folder / name)) != keys]


def switch(folder: Path, keys: WrappedKeys) -> None:
    """Makes `keys` the ones that count. `settle` then puts them in place."""
    files.write(folder / JOURNAL, [_encode(keys)])
    files.sync_folder(folder)


def is_switching(folder: Path) -> bool:
    return (folder / JOURNAL).exists()


def settle(folder: Path, keys: WrappedKeys) -> None:
    """Leaves `keys` in both copies, and no journal."""
    for name in faulty_copies(folder, keys):
        files.write(folder / name, [_encode(keys)])
        files.sync_folder(folder)
    files.shred(folder / JOURNAL)


def _encode(keys: WrappedKeys) -> bytes:
    body = msgspec.json.encode(keys)
    return body + b"\n" + _checksum(body)


def _decode(data: bytes | None) -> WrappedKeys | None:
    """The checksum tells a damaged file from a wrong passphrase. It is no defence: the boxes are."""
    body, _, checksum = (data or b"").partition(b"\n")
    if checksum != _checksum(body):
        return None
    try:
        if (version := msgspec.json.decode(body, type=Versioned).format) > FORMAT:
            raise VaultError(f"This vault has format {version}, which needs a newer Dormouse. It was left untouched.")
        return msgspec.json.decode(body, type=WrappedKeys)
    except (msgspec.DecodeError, RecursionError):
        return None


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode() + b"\n"
