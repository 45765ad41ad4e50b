"""Has the system start the service at login. The file written for this names folders, and never a secret."""

import os
import plistlib
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_config_path

from assistant.base import paths
from assistant.base.errors import InputError, ServiceError
from assistant.service.control import stop_service
from assistant.service.folder_access import folder_access_advice
from storage import files

UNIT, LABEL = "dormouse.service", "assistant.dormouse"
STOP_SECONDS = 60
Command = Sequence[str]


@dataclass(frozen=True)
class Autostart:
    """The file that has one platform start the service at login, and the commands that start and stop the service."""

    file: Path
    content: bytes
    starting: Sequence[Command]
    stopping: Sequence[Command] = ()
    # These commands also show that the service can be started, before a running service is stopped.
    preparing: Sequence[Command] = ()
    advice: str = ""  # what the user still has to do

    def install(self) -> None:
        existed = self.file.exists()
        self.file.parent.mkdir(parents=True, exist_ok=True)
        files.write(self.file, [self.content])
        try:
            for command in self.preparing:
                _run(command)
            self._stop()
            for command in self.starting:
                _run(command)
        except InputError:
            if not existed:
                self.file.unlink()
            raise

    def uninstall(self) -> bool:
        """Stops the service and removes its file, if it was installed. Returns whether it was."""
        if existed := self.file.exists():
            self._stop()
            self.file.unlink()
        return existed

    def _stop(self) -> None:
        for command in self.stopping:
            with suppress(InputError):  # the service was not loaded
                _run(command)
        with suppress(ServiceError):
            stop_service()
        files.make_folder(paths.run_folder())
        with suppress(Timeout), FileLock(paths.service_lock(), timeout=STOP_SECONDS, mode=0o600):
            pass


def autostart(platform: str = sys.platform) -> Autostart:
    build = {"darwin": _launchd, "win32": _windows}.get(platform, _systemd)
    return build(own_command(), paths.chosen_folders())


def own_command() -> str:
    """Returns the full path of `dormouse`, since neither the system nor an MCP client has the shell's PATH."""
    return shutil.which("dormouse", path=sysconfig.get_path("scripts")) or str(Path(sys.argv[0]).absolute())


def _systemd(program: str, variables: Mapping[str, str]) -> Autostart:
    def quoted(text: str) -> str:
        escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
        return f'"{escaped}"'

    lines = [
        *("[Unit]", "Description=Dormouse", "", "[Service]", f"ExecStart={quoted(program)} serve"),
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in variables.items()),
        *("Restart=on-failure", "RestartSec=30", "", "[Install]", "WantedBy=default.target", ""),
    ]
    control = ("systemctl", "--user")
    return Autostart(
        user_config_path("systemd") / "user" / UNIT,
        os.fsencode("\n".join(lines)),
        preparing=[(*control, "daemon-reload")],
        starting=[(*control, "enable", "--now", UNIT)],
        stopping=[(*control, "disable", "--now", UNIT)],
    )


def _launchd(program: str, variables: Mapping[str, str]) -> Autostart:
    file, domain = Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist", f"gui/{os.getuid()}"
    agent = {
        "Label": LABEL,
        "ProgramArguments": [program, "serve"],
        "EnvironmentVariables": dict(variables),
        "RunAtLoad": True,
        "ProcessType": "Interactive",  # the service writes replies, and launchd throttles every other type
        "KeepAlive": {"SuccessfulExit": False},
    }
    return Autostart(
        file,
        plistlib.dumps(agent),
        starting=[("launchctl", "bootstrap", domain, str(file))],
        stopping=[("launchctl", "bootout", f"{domain}/{LABEL}")],
        advice=folder_access_advice(),
    )


def _windows(program: str, variables: Mapping[str, str]) -> Autostart:
    """Builds a script for the Startup folder.

    Unlike a Windows service, such a script runs as the user and needs no administrator.
    """
    roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    file = roaming / "Microsoft/Windows/Start Menu/Programs/Startup/Dormouse.cmd"
    lines = [
        *("@echo off", "chcp 65001 >nul"),
        *(f'set "{name}={value}"' for name, value in variables.items()),
        f'start "Dormouse" /min "{program}" serve',
    ]
    script = "".join(f"{line}\r\n" for line in lines).replace("%", "%%")
    return Autostart(file, script.encode(), starting=[("explorer", str(file))])


def _run(command: Command) -> None:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False)
    except OSError as error:
        cause = error.strerror
    else:
        if not done.returncode or command[0] == "explorer":  # explorer reports failure whatever happens
            return
        cause = done.stderr.strip().rstrip(".")
    raise InputError(f"`{' '.join(command)}` failed: {cause}. Have your desktop start `dormouse serve` instead.")
