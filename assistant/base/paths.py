"""The locations of Dormouse's files and folders."""

import itertools
import os
from pathlib import Path

from platformdirs import PlatformDirs

from assistant.base.errors import InputError
from storage.founding import building_site

_platform = PlatformDirs("dormouse", appauthor=False)


def config_file() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_config_path) / "config.toml"


def vault_folder() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_data_path) / "vault"


def models_folder() -> Path:
    return _folder("DORMOUSE_MODELS", _platform.user_cache_path / "models")


def run_folder() -> Path:
    """Returns the folder of the files that say where the running processes listen."""
    return vault_folder().with_name("run")


def crash_log() -> Path:
    return vault_folder().with_name("crashes.json")


def service_lock() -> Path:
    return run_folder() / "service.lock"


def chosen_folders() -> dict[str, str]:
    """Returns the environment variables by which a process started from elsewhere finds the same vault and models."""
    names = ("DORMOUSE_HOME", "DORMOUSE_MODELS", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
    return {name: str(_folder(name, Path())) for name in names if os.environ.get(name)}


def backups_folder() -> Path:
    return _platform.user_documents_path / "Dormouse backups"


def unused_home(name: str) -> Path:
    """Returns a home folder for another vault, beside the vault in use. One that a crash left empty is used again."""
    homes = (vault_folder().with_name(f"{name}-{number}") for number in itertools.count(1))
    return next(home for home in homes if not (home.is_file() or (home / vault_folder().name).exists()))


def vaults_beside() -> list[Path]:
    """Lists the vaults that repairing and restoring have left beside the vault in use."""
    return sorted(found.parent for found in vault_folder().parent.glob(f"*/{vault_folder().name}/keys.a"))


def for_a_copy(text: str, start: Path = Path()) -> Path:
    """Returns the absolute form of a path that the user named for a backup or another vault.

    A relative path begins at `start`. Raises InputError if the path is unusable or lies in the vault in use.
    """
    try:
        path = (start / Path(text).expanduser()).absolute()
        real = Path(str(path).encode().decode()).resolve()
    except (RuntimeError, ValueError) as error:  # an unknown ~user, a loop of links, or a name that is not UTF-8
        raise InputError(f"The path {text!r} cannot be used: {error}") from error
    if any(real.is_relative_to(own.resolve()) for own in (vault_folder(), building_site(vault_folder()))):
        raise InputError(f"{path} lies in the vault in use. Name another place.")
    return path


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
