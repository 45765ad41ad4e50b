import signal
import time
from contextlib import closing

import click

import assistant as core
from assistant import InputError, Locked, WrongPassphrase
from tui.commands import inputs, unlocking
from tui.commands.outputs import emit, emit_json, inform
from tui.passphrase import from_keyring

START_SECONDS = 15


@click.command()
@click.option(
    "--http", "port", type=click.IntRange(1, 65535), metavar="PORT", help="Let chat programs use it as a model."
)
def serve(port: int | None) -> None:
    """Hold the vault, sleep on schedule and ring reminders, until it is stopped."""
    core.require_vault()
    with closing(core.Service(inform, port)) as running:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: running.stop())
        if not _open_unasked(running):
            inform("The service is locked, and waits for `dormouse unlock`.")
        running.run()


@click.command()
def unlock() -> None:
    """Give the running service the vault."""
    if core.require_service().locked:
        unlocking.with_passphrase(core.unlock_service)
    inform("The service is unlocked.")


@click.command()
def lock() -> None:
    """Lock the vault in the service, the app and every other process."""
    core.require_vault()
    core.lock_vault()
    inform("The vault is locked.")


@click.group()
def service() -> None:
    """Run the service in the background, from each login."""


@service.command()
def install() -> None:
    """Start it now, and at each login."""
    core.require_vault()
    core.autostart().install()
    inform(f"Wrote {core.autostart().file}.")
    deadline = time.monotonic() + START_SECONDS
    while not core.service_state():
        if time.monotonic() > deadline:
            raise InputError("It is installed, but has not started. Run `dormouse serve` to see why.")
        time.sleep(0.2)
    unlocking_it = (
        "takes the passphrase from the keyring" if core.load_settings().keyring else "waits for `dormouse unlock`"
    )
    inform(f"The service is running. At each start it {unlocking_it}.")
    if advice := core.autostart().advice:
        inform(advice)


@service.command()
def uninstall() -> None:
    """Stop it, and no longer start it."""
    inform("The service is uninstalled." if core.autostart().uninstall() else "The service was not installed.")


@service.command()
@inputs.json_option
def status(as_json: bool) -> None:
    """Say whether it is installed, running and unlocked."""
    file, state = core.autostart().file, core.service_state()
    if as_json:
        running = {"pid": state.pid, "locked": state.locked, "failure": state.failure} if state else {}
        emit_json({"installed": file.exists(), "running": bool(state), **running})
        return
    emit(f"Installed in {file}." if file.exists() else "Not installed.")
    if not state:
        emit("Not running.")
        return
    emit(f"Running as process {state.pid}, and {'locked: run `dormouse unlock`' if state.locked else 'unlocked'}.")
    if state.failure:
        emit(state.failure)


def _open_unasked(running: "core.Service") -> bool:
    """In a function of its own, so that the passphrase is not kept while the service runs."""
    given = unlocking.given().take_passphrase()
    try:
        if passphrase := given or from_keyring():
            running.open(passphrase)
    except Locked:
        return False
    except WrongPassphrase:
        if given:
            raise
        inform(unlocking.STALE_KEYRING)
        return False
    return bool(passphrase)
