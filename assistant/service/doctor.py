"""Looks the installation over, and says how to mend what is wrong."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import psutil
from msgspec import Struct

from assistant.app.interface import Assistant
from assistant.app.model_setup import PASSED, ModelSetup
from assistant.base import paths
from assistant.base.crashes import crashes
from assistant.base.errors import EXPECTED_ERRORS
from assistant.base.settings import Settings, load_settings
from assistant.service.autostart import autostart
from assistant.service.control import service_state
from assistant.service.opening import has_vault
from models.catalogue import ENCODERS
from models.errors import ModelError
from models.hardware import cpu_has_vector_instructions
from storage.errors import VaultDamaged

State = Literal["ok", "warning", "problem"]
SPARE_BYTES = 100_000_000
# Beside the chat model's file: its context, the encoders and Python.
OTHER_MEMORY_BYTES = 2_500_000_000
REBUILD = "Build llama-cpp-python again on this machine: see docs/install.md."


class Diagnosis(Struct, frozen=True):
    subject: str
    state: State
    text: str
    fix: str | None = None


def examine(open_vault: Callable[[], Assistant | None], check: Callable[[Settings], None]) -> Iterator[Diagnosis]:
    """Checks each part of the installation, and yields the diagnoses.

    `open_vault` returns None if there is no passphrase to be had. `check` is the front end's check of the settings.
    """
    try:
        check(settings := load_settings())
    except EXPECTED_ERRORS as error:
        yield Diagnosis("config", "problem", str(error), "`dormouse config unset NAME` takes a setting out.")
        return
    yield Diagnosis(
        "config", "ok", f"{paths.config_file()} is {'valid' if paths.config_file().exists() else 'not needed'}."
    )
    checks = {
        "models": _models(settings),
        "build": _build(),
        "disk": _disk(),
        "permissions": _permissions(),
        "vault": _vault(open_vault),
        "service": _service(),
        "crashes": _crashes(),
    }
    for subject, examined in checks.items():
        try:
            yield from (Diagnosis(subject, *found) for found in examined)
        except EXPECTED_ERRORS as error:
            yield Diagnosis(subject, "problem", str(error))


_Results = Iterator[tuple[State, str, str | None]]


def _models(settings: Settings) -> _Results:
    setup = ModelSetup.of(settings)
    for name in setup.needed_for(settings.model):
        if not setup.has(name):
            yield (
                "problem",
                f"{name} is missing.",
                "Run `dormouse models get` or, offline, `dormouse models unpack FILE`.",
            )
            continue
        try:
            setup.verify(name)
        except ModelError as error:
            fix = None if setup.is_on_a_server(name) else f"Delete {setup.path(name)}, and run `dormouse models get`."
            yield "problem", str(error), fix
            continue
        if setup.is_on_a_server(name):
            yield "ok", f"{name} answers.", None
        elif name not in ENCODERS and (verdict := setup.verdict_on(name)) not in (None, PASSED):
            yield "warning", str(verdict), f"Run `dormouse models use {setup.fallback}`."
        elif (
            name not in ENCODERS
            and setup.path(name).stat().st_size + OTHER_MEMORY_BYTES > psutil.virtual_memory().total
        ):
            yield "warning", f"{name} may not fit in memory.", "Choose a smaller one from `dormouse models list`."
        else:
            yield "ok", f"{name} loads.", None


def _build() -> _Results:
    build = ModelSetup.build()
    features = f"llama.cpp was built for {' '.join(build.features) or 'no vector instructions'}."
    if build.uses_vector_instructions or build.gpu:
        yield "ok", features, None
    elif cpu_has_vector_instructions():
        yield "warning", f"{features} This CPU could run it several times faster.", REBUILD
    else:
        yield "warning", f"{features} This CPU has neither AVX2 nor NEON.", "Choose a small model."
    if not build.gpu and (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        yield "warning", "This machine has a GPU driver, and llama.cpp was built without it.", REBUILD
    else:
        yield "ok", f"It uses {'the' if build.gpu else 'no'} GPU.", None


def _disk() -> _Results:
    vault = paths.vault_folder()
    size = sum(file.stat().st_size for file in vault.rglob("*") if file.is_file())
    free = shutil.disk_usage(next(folder for folder in (vault, *vault.parents) if folder.exists())).free
    text = f"The vault takes {size / 1e6:,.0f} MB, and its disk has {free / 1e6:,.0f} MB free."
    if free < size + SPARE_BYTES:
        yield "problem", text, f"Free {(size + SPARE_BYTES - free) / 1e6:,.0f} MB more: forgetting rewrites the vault."
    else:
        yield "ok", text, None


def _permissions() -> _Results:
    if not has_vault():
        return
    vault = paths.vault_folder()
    folders = list(filter(Path.exists, [vault, paths.run_folder()]))  # their modes shield the files inside
    own = [*folders, *vault.rglob("*")]
    if stuck := next((path for path in own if not os.access(path, os.R_OK | os.W_OK) and path.exists()), None):
        yield "problem", f"You cannot write to {stuck}.", f"Make yourself the owner of {vault}, with leave to write."
    elif sys.platform != "win32" and (loose := [path for path in folders if path.stat().st_mode & 0o077]):
        yield "problem", f"Other users can get at {loose[0]}.", f"Run: chmod -R go= {shlex.quote(str(loose[0]))}"
    else:
        yield "ok", "The vault is yours alone.", None


def _vault(open_vault: Callable[[], Assistant | None]) -> _Results:
    if not has_vault():
        yield "problem", "There is none yet.", "Run `dormouse` or `dormouse init`."
        return
    try:
        if not (assistant := open_vault()):
            yield "warning", "It was not checked, for want of the passphrase.", "Run this at a terminal."
            return
        with assistant:
            damage, lacks_a_backup = assistant.vault.check(), assistant.vault.lacks_a_backup()
    except VaultDamaged as error:
        damage, lacks_a_backup = list(error.damage), False
    if damage:
        yield "problem", f"It is damaged: {damage[0]}.", VaultDamaged.REMEDY
    else:
        yield "ok", "It is sound.", None
    if lacks_a_backup:
        yield "warning", "It has no backup.", "Run `dormouse backup`."


def _service() -> _Results:
    state, installed = service_state(), autostart().file.exists()
    if not state and installed:
        yield "warning", "It is installed, but not running.", "Run `dormouse serve` to see why, or install it again."
    elif not state:
        yield "ok", "It is not installed, so sleep and reminders need the app. See `dormouse service install`.", None
    elif state.locked:
        yield (
            "warning",
            "It is running, but locked.",
            "Run `dormouse unlock`. With `dormouse keyring on` it unlocks itself.",
        )
    elif state.failure:
        yield "warning", state.failure, "Mend that, then run `dormouse lock` and `dormouse unlock`."
    else:
        yield "ok", "It is running, and unlocked.", None


def _crashes() -> _Results:
    for crash in crashes():
        text = "\n".join([f"A bug struck on {crash.at:%Y-%m-%d at %H:%M}: {crash.error}.", *map(str, crash.frames)])
        yield "warning", text, f"Report these lines, which hold nothing of yours. Then delete {paths.crash_log()}."
