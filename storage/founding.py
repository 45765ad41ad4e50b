"""Brings a vault into being. It is built beside its place and then renamed, so it is there whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from storage import files, keyfiles
from storage.errors import NotTidied, VaultError, VaultInUse, WriteFailed
from storage.keys import Keys, create_keys, new_recovery_code
from storage.lock import VaultLock
from storage.log import Log
from storage.rows import Content

# A draft's name, in the building site, once the draft is whole and is about to take another vault's place.
READY = "ready"


def is_vault(folder: Path) -> bool:
    """Whether `folder` has a vault. First finishes a restore that was cut off after moving the old vault away."""
    if _awaits_its_vault(folder):
        with suppress(VaultInUse, OSError), VaultLock(folder):
            clear_building_site(folder)
    return _awaits_its_vault(folder) or bool(files.names_in(folder))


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
        new_folders = [parent for parent in folder.parents if not parent.exists()]
        with VaultLock(folder):
            for new in new_folders:
                files.sync_folder(new.parent)
            clear_building_site(folder)
            if is_vault(folder) and not set_aside_in:
                raise VaultError(f"There is a vault in {folder} already, and it was left alone.")
            files.make_folder(site)
            try:
                yield site / folder.name
                _put_in_place(site / folder.name, folder, set_aside_in)
            finally:
                clear_building_site(folder)
    except OSError as error:
        raise WriteFailed(error) from error
    except NotTidied as error:  # nothing took effect, since the draft is gone
        raise WriteFailed(error.cause) from error


def building_site(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.new")


def clear_building_site(folder: Path) -> None:
    """Deletes what a killed restore left or, if the old vault has gone, puts the new one in place. Needs the lock."""
    if _awaits_its_vault(folder):
        _move_in(building_site(folder) / READY, folder)
    with suppress(OSError):
        files.remove_tree(building_site(folder))


def _awaits_its_vault(folder: Path) -> bool:
    return (building_site(folder) / READY).is_dir() and not files.names_in(folder)


def _put_in_place(draft: Path, folder: Path, set_aside_in: Path | None) -> None:
    if not (set_aside_in and is_vault(folder)):
        _move_in(draft, folder)
        return
    # From here on, a crash leaves either the old vault in place or a draft that the next start moves in.
    files.rename(draft, ready := draft.with_name(READY))
    files.sync_folder(ready.parent)
    files.make_folder(set_aside_in)
    files.sync_folder(set_aside_in.parent)
    files.rename(folder, set_aside_in / folder.name)
    try:
        files.sync_folder(set_aside_in)
        _move_in(ready, folder)
    except OSError:
        if not folder.exists():
            files.rename(set_aside_in / folder.name, folder)
        raise


def _move_in(draft: Path, folder: Path) -> None:
    if folder.is_dir() and not (folder.is_symlink() or files.names_in(folder)):
        files.remove_tree(folder)  # no rename goes over `._*` files or, on Windows, over any folder
    files.rename(draft, folder)
    files.sync_folder(folder.parent)
