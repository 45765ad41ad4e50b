"""Brings a vault into being. It is built beside its place and then renamed, so it is there whole or not at all."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from storage import files, keyfiles
from storage.errors import VaultError, WriteFailed
from storage.keys import Keys, create_keys, new_recovery_code
from storage.lock import VaultLock
from storage.log import Log
from storage.rows import Content


def is_vault(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())


def require_vault(folder: Path) -> None:
    if not is_vault(folder):
        raise VaultError(f"There is no vault in {folder} yet. Run `dormouse` or `dormouse init`.")


def create_vault(folder: Path, passphrase: str, recovery_code: str | None = None) -> str:
    """Makes an empty vault, and returns its recovery code."""
    recovery_code = recovery_code or new_recovery_code()
    with building(folder) as draft:
        fill(draft, create_keys(passphrase, recovery_code), [])
    return recovery_code


def fill(draft: Path, keys: Keys, contents: Sequence[Content]) -> None:
    files.make_folder(draft)
    log = Log.create(draft, keys)
    if contents:
        log.commit(contents)
    keyfiles.settle(draft, keys.wrapped)


@contextmanager
def building(folder: Path, set_aside_in: Path | None = None) -> Iterator[Path]:
    """Gives the folder to build. A vault that is in the way is refused, unless there is a home to move it to."""
    site = building_site(folder)
    try:
        with VaultLock(folder):
            if is_vault(folder) and not set_aside_in:
                raise VaultError(f"There is a vault in {folder} already, and it was left alone.")
            clear_building_site(folder)
            files.make_folder(site)
            try:
                yield site / folder.name
                _put_in_place(site / folder.name, folder, set_aside_in)
            finally:
                clear_building_site(folder)
    except OSError as error:
        raise WriteFailed(error) from error


def building_site(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.new")


def clear_building_site(folder: Path) -> None:
    """A restore that was killed leaves a whole vault there. Call it with the lock held."""
    shutil.rmtree(building_site(folder), ignore_errors=True)


def _put_in_place(draft: Path, folder: Path, set_aside_in: Path | None) -> None:
    if set_aside_in and is_vault(folder):
        files.make_folder(set_aside_in)
        files.sync_folder(set_aside_in.parent)
        files.rename(folder, set_aside_in / folder.name)
        try:
            files.sync_folder(set_aside_in)
            files.rename(draft, folder)
        except OSError:
            files.rename(set_aside_in / folder.name, folder)
            raise
    else:
        files.rename(draft, folder)
    files.sync_folder(folder.parent)
