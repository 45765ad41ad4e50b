"""`config.toml`, as described in docs/configuration.md."""

import os
from typing import Annotated, Literal, get_args

import msgspec
import tomlkit
from msgspec import Meta, Struct, field
from tomlkit.exceptions import TOMLKitError

from assistant import paths
from assistant.errors import InputError
from models.catalogue import DEFAULT_EMBEDDER, EMBEDDERS, default_chat_model
from models.hardware import HardwareSettings
from storage import files

LONGEST_FILE = 100_000
Aid = Literal["examples", "templates", "lessons", "skills"]


class _Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ChatSettings(_Section, frozen=True):
    context_tokens: Annotated[int, Meta(ge=1024, le=2**20)] = 4096
    memory_tokens: Annotated[int, Meta(ge=0)] = 300
    reply_tokens: Annotated[int, Meta(ge=1)] = 768
    temperature: Annotated[float, Meta(ge=0, le=2)] = 0.3
    read_ahead: bool = True


class SleepSettings(_Section, frozen=True):
    idle_minutes: Annotated[float, Meta(gt=0)] = 5.0
    nightly_hour: Annotated[int, Meta(ge=0, le=23)] = 3
    on_battery: bool = False
    busy_percent: Annotated[float, Meta(gt=0, le=100)] = 60.0
    model: Annotated[str, Meta(min_length=1)] | None = None


class LearningSettings(_Section, frozen=True):
    experiences: Annotated[int, Meta(ge=1, le=20_000)] = 500
    example_tokens: Annotated[int, Meta(ge=0)] = 400
    lesson_tokens: Annotated[int, Meta(ge=0)] = 80
    use: tuple[Aid, ...] = get_args(Aid)


class MemorySettings(_Section, frozen=True):
    active_facts: Annotated[int, Meta(ge=1)] = 5000
    half_life_days: Annotated[float, Meta(gt=0)] = 60.0
    retention_days: Annotated[int, Meta(ge=1, le=36500)] | None = None


class LockSettings(_Section, frozen=True):
    after_minutes: Annotated[float, Meta(gt=0, le=10**6)] | None = None
    sleep_minutes: Annotated[float, Meta(ge=0, le=10**6)] = 10.0


class BackupSettings(_Section, frozen=True):
    folder: Annotated[str, Meta(pattern="^[^\0]+$")] | None = None
    every_days: Annotated[float, Meta(gt=0, le=36500)] | None = None
    keep: Annotated[int, Meta(ge=1)] = 5


class Settings(_Section, frozen=True):
    model: Annotated[str, Meta(min_length=1)] = field(default_factory=default_chat_model)
    embedder: str = DEFAULT_EMBEDDER
    theme: str = "dormouse"
    keyring: bool = False
    chat: ChatSettings = ChatSettings()
    sleep: SleepSettings = SleepSettings()
    memory: MemorySettings = MemorySettings()
    learning: LearningSettings = LearningSettings()
    lock: LockSettings = LockSettings()
    backup: BackupSettings = BackupSettings()
    hardware: HardwareSettings = HardwareSettings()
    keys: dict[str, str] = {}


def load_settings() -> Settings:
    """The configuration file, overridden by the environment."""
    try:
        settings = msgspec.convert(_read_document().unwrap(), Settings)
    except msgspec.ValidationError as error:
        raise _broken(str(error).replace("`$.", "`")) from error
    if settings.embedder not in EMBEDDERS:
        raise _broken(f"`embedder` must be one of {', '.join(EMBEDDERS)}")
    if model := os.environ.get("DORMOUSE_MODEL"):
        return msgspec.structs.replace(settings, model=model)
    return settings


def save_setting(name: str, value: str | bool) -> None:
    """Changes one top-level setting, and keeps the user's comments and layout."""
    document = _read_document()
    document[name] = value
    path = paths.config_file().resolve()
    draft = path.with_suffix(".tmp")
    files.make_folder(path.parent)
    files.write(draft, [document.as_string().encode()])
    files.rename(draft, path)


def _read_document() -> tomlkit.TOMLDocument:
    try:
        with paths.config_file().open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST_FILE + 1)
        if len(text) > LONGEST_FILE:
            raise _broken(f"it is longer than the limit of {LONGEST_FILE:,} characters")
        return tomlkit.parse(text)
    except FileNotFoundError:
        return tomlkit.document()
    except UnicodeDecodeError as error:
        raise _broken("it is not saved as UTF-8") from error
    except TOMLKitError as error:
        raise _broken(str(error)) from error


def _broken(cause: str) -> InputError:
    return InputError(f"{paths.config_file()} cannot be used: {cause}. Correct it, or delete it to get the defaults.")
