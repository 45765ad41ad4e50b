"""Reads and changes `config.toml`, which docs/configuration.md describes."""

import os
from collections.abc import Callable, MutableMapping
from typing import Annotated, Any, Literal, get_args

import msgspec
import tomlkit
from msgspec import Meta, Struct, field
from tomlkit.exceptions import TOMLKitError

from assistant.base import paths
from assistant.base.errors import InputError
from assistant.base.text import checked
from models.address import server_address
from models.catalogue import DEFAULT_EMBEDDER, EMBEDDERS, profile_of
from models.hardware import HardwareSettings
from models.profile import ModelProfile, StructuredOutput
from models.store import ModelStore
from storage import files

LONGEST_FILE = 100_000
Aid = Literal["examples", "templates", "lessons", "skills"]


class _Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ChatSettings(_Section, frozen=True):
    """All but `read_ahead` override the field of that name in the chat model's profile."""

    context_tokens: Annotated[int, Meta(ge=1024, le=2**20)] | None = None
    memory_tokens: Annotated[int, Meta(ge=0)] | None = None
    notes: Annotated[int, Meta(ge=1, le=8)] | None = None
    needs_hints: bool | None = None
    resumed_tokens: Annotated[int, Meta(ge=0)] | None = None
    reply_tokens: Annotated[int, Meta(ge=1)] | None = None
    thinking_tokens: Annotated[int, Meta(ge=1)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] | None = None
    top_k: Annotated[int, Meta(ge=1, le=10**6)] | None = None
    presence_penalty: Annotated[float, Meta(ge=0, le=2)] | None = None
    frequency_penalty: Annotated[float, Meta(ge=0, le=2)] | None = None
    reads_requests: bool | None = None
    judges_changes: bool | None = None
    punctuates: bool | None = None
    structured_output: StructuredOutput | None = None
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


class TrainingSettings(_Section, frozen=True):
    ranking: bool = True
    nightly_minutes: Annotated[float, Meta(gt=0, le=10**4)] | None = None


class ServiceSettings(_Section, frozen=True):
    unload_minutes: Annotated[float, Meta(gt=0, le=10**6)] = 30.0
    reminder_text: bool = False
    http_port: Annotated[int, Meta(ge=1, le=65535)] | None = None


class ServerSettings(_Section, frozen=True):
    allow_remote: bool = False
    share_private: bool = False
    timeout_seconds: Annotated[float, Meta(gt=0, le=86400)] = 300.0
    keyring: bool = False


class Settings(_Section, frozen=True):
    model: Annotated[str, Meta(min_length=1)] = field(
        default_factory=lambda: ModelStore(paths.models_folder()).default_chat_model()
    )
    embedder: str = DEFAULT_EMBEDDER
    theme: str = "dormouse"
    keyring: bool = False
    chat: ChatSettings = ChatSettings()
    sleep: SleepSettings = SleepSettings()
    memory: MemorySettings = MemorySettings()
    learning: LearningSettings = LearningSettings()
    training: TrainingSettings = TrainingSettings()
    lock: LockSettings = LockSettings()
    backup: BackupSettings = BackupSettings()
    service: ServiceSettings = ServiceSettings()
    server: ServerSettings = ServerSettings()
    hardware: HardwareSettings = HardwareSettings()
    keys: dict[str, str] = {}

    @property
    def chat_profile(self) -> ModelProfile:
        """The chat model's profile, with the user's overrides."""
        chosen = {name: getattr(self.chat, name) for name in ModelProfile.__struct_fields__}
        overrides = {name: value for name, value in chosen.items() if value is not None}
        profile = msgspec.structs.replace(profile_of(self.model), **overrides)
        if profile.structured_output == "grammar" and server_address(self.model):  # the protocol has no grammars
            return msgspec.structs.replace(profile, structured_output="schema")
        return profile


def load_settings() -> Settings:
    """Returns the settings in the configuration file, overridden by the environment."""
    settings = _validated(_read_document(), _broken)
    if model := os.environ.get("DORMOUSE_MODEL"):
        return msgspec.structs.replace(settings, model=model)
    return settings


def flattened(settings: Settings) -> dict[str, Any]:
    """Returns every setting's value under a dotted name such as `sleep.idle_minutes`."""
    values: dict[str, Any] = {}
    for name, value in msgspec.to_builtins(settings).items():
        values |= {f"{name}.{key}": one for key, one in value.items()} if isinstance(value, dict) else {name: value}
    return values | {f"chat.{name}": value for name, value in msgspec.structs.asdict(settings.chat_profile).items()}


def save_setting(name: str, value: str | bool) -> None:
    """Writes a setting to the file. Like every change, this keeps the user's comments and layout."""
    _write_document(_with(name, value))


def change_setting(name: str, text: str, check: Callable[[Settings], None]) -> None:
    """Changes a setting to `text`, which is a TOML value or a string without its quotes.

    Nothing is saved unless all settings are then valid and pass `check`.
    """
    defaults = flattened(Settings())
    if name not in defaults and not name.startswith("keys."):
        raise InputError(f"There is no setting called {name}. `dormouse config` lists them.")
    try:
        value: object = tomlkit.value(text.strip())
    except TOMLKitError:
        value = text
    if name == "backup.folder" and not isinstance(value, str):  # such as 2024
        value = text
    document = _with(name, checked(value) if isinstance(value, str) else value)
    check(_validated(document, lambda cause: InputError(f"Nothing was changed: {cause}.")))
    _write_document(document)


def remove_setting(name: str) -> None:
    """Removes a setting from the file, even a misspelt setting that keeps the file from being used."""
    document, (section, _, key) = _read_document(), name.rpartition(".")
    table = document.get(section) if section else document
    if isinstance(table, MutableMapping) and key in table:
        del table[key]
        _write_document(document)
    elif name not in flattened(Settings()):
        raise InputError(f"There is no setting called {name}. `dormouse config` lists them.")


def _validated(document: tomlkit.TOMLDocument, refusal: Callable[[str], InputError]) -> Settings:
    try:
        settings = msgspec.convert(document.unwrap(), Settings)
    except msgspec.ValidationError as error:
        raise refusal(str(error).replace("`$.", "`")) from error
    if settings.embedder not in EMBEDDERS:
        raise refusal(f"`embedder` must be one of {', '.join(EMBEDDERS)}")
    return settings


def _with(name: str, value: object) -> tomlkit.TOMLDocument:
    document, (section, _, key) = _read_document(), name.rpartition(".")
    if section and not isinstance(document.get(section), MutableMapping):
        document[section] = tomlkit.table()
    table: Any = document[section] if section else document
    table[key] = value
    return document


def _write_document(document: tomlkit.TOMLDocument) -> None:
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
