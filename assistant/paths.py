"""Where Dormouse keeps things."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_platform = PlatformDirs("dormouse", appauthor=False)


def config_file() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_config_path) / "config.toml"


def vault_folder() -> Path:
    return _folder("DORMOUSE_HOME", _platform.user_data_path) / "vault"


def models_folder() -> Path:
    return _folder("DORMOUSE_MODELS", _platform.user_cache_path / "models")


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
