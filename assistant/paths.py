"""Where Dormouse keeps things."""

import itertools
import os
from pathlib import Path

from platformdirs import PlatformDirs

from assistant.errors import InputError

_platform = PlatformDirs("dormouse", appauthor=False)


def config_file() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_config_path) / "config.toml"


def vault_folder() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_data_path) / "vault"


def models_folder() -> Path:
    return _folder("DORMOUSE_MODELS", _platform.user_cache_path / "models")


def backups_folder() -> Path:
    return _platform.user_documents_path / "Dormouse backups"


def unused_home(name: str) -> Path:
    """For another vault, beside the one in use."""
    homes = (vault_folder().with_name(f"{name}-{number}") for number in itertools.count(1))
    return next(home for home in homes if not home.exists())


def require_outside_vault(path: Path) -> None:
    if path.resolve().is_relative_to(vault_folder().resolve()):
        raise InputError(f"{path} lies in the vault. Name another place, best on another disk.")


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
