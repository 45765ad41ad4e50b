"""A backup: the vault's own sealed files in one uncompressed zip, so that it needs no format or key of its own."""

import errno
import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from storage import files
from storage.errors import VaultDamaged, VaultError, cause_of
from storage.inventory import digest_of
from storage.vault import Vault

ROOT = "vault"


def write_archive(vault: Vault, path: Path) -> None:
    """`path` comes to exist only once the file has been synced, read back and found equal to a sound vault."""
    members = {f"{ROOT}/{file.relative_to(vault.folder).as_posix()}": file for file in vault.own_files()}
    if damage := vault.check():
        raise VaultDamaged(*damage)
    if path.exists():
        raise VaultError(f"{path} exists already, and was left alone. Name another file, or a folder.")
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        files.make_folder(path.parent)
        with files.writing(draft) as output, ZipFile(output, "w") as archive:
            for name, file in members.items():
                with file.open("rb") as source, archive.open(ZipInfo(name), "w", force_zip64=True) as member:
                    shutil.copyfileobj(source, member)
        if _digests(draft) != {name: digest_of(file) for name, file in members.items()}:
            raise VaultError(f"The backup did not read back as it was written. The disk of {path} may be failing.")
        files.rename(draft, path)
        files.sync_folder(path.parent)
    except OSError as error:
        raise VaultError(f"Could not write the backup {path}: {cause_of(error)}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def unpack_archive(path: Path, folder: Path) -> None:
    """Makes `folder`, which is to be called as ROOT is, and syncs it."""
    with _reading(path) as archive:
        members = [member for member in archive.infolist() if not _is_from_macos(member.filename)]
        # Stored members that do not overlap cannot unpack to more than the file's own size.
        is_plain = all(
            member.compress_type == ZIP_STORED and member.filename.startswith(f"{ROOT}/") for member in members
        )
        if not (members and is_plain and sum(member.file_size for member in members) <= path.stat().st_size):
            raise VaultError(f"{path} is not a Dormouse backup.")
        archive.extractall(folder.parent, members)
    files.sync_tree(folder)


def _is_from_macos(name: str) -> bool:
    """Whether a member is a `._*` file, or the folder in which the Finder zips those."""
    return files.is_companion(name) or name.startswith("__MACOSX/")


def _digests(path: Path) -> dict[str, str]:
    digests = {}
    with _reading(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                digests[name] = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
    return digests


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, EOFError, RuntimeError, ValueError, OSError) as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # which a seek to a damaged offset gives
            raise
        raise VaultError(f"{path} is damaged, or is not a Dormouse backup ({str(error) or 'cut short'}).") from error
