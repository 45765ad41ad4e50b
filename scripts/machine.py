"""What the installer needs to know of this machine, and whether Dormouse's libraries have wheels for it."""

import ctypes
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

# The limits are those of the wheels of torch and ONNX Runtime.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_GLIBC = (2, 28)
NAME_A_PYTHON = "Name one, as in `make run PYTHON=python3.13` or `python3.13 scripts/install.py --into FOLDER`."
PF_AVX2_INSTRUCTIONS_AVAILABLE = 40


class Machine(NamedTuple):
    system: str
    processor: str  # the one that this Python was built for
    release: tuple[int, ...]  # of macOS, or of glibc on Linux
    python: tuple[int, ...]
    is_usual_python: bool = True


def this_machine() -> Machine:
    system = platform.system()
    libc, libc_release = platform.libc_ver()
    release = platform.mac_ver()[0] if system == "Darwin" else libc_release if libc == "glibc" else ""
    # Windows on ARM can run a Python for x86-64, to which `platform` still reports ARM.
    processor = sysconfig.get_platform().removeprefix("win-") if system == "Windows" else platform.machine()
    is_usual = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    is_free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")
    return Machine(system, processor, version_in(release), sys.version_info[:2], is_usual and not is_free_threaded)


def version_in(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def refusal(machine: Machine) -> str | None:
    """Says why Dormouse cannot be installed on `machine`, and what to use. None if nothing is in the way."""
    match machine.system, machine.processor:
        case "Darwin", "x86_64":
            return (
                "Dormouse needs torch, which is no longer made for Intel Macs. Use Linux on such a Mac. "
                f"On Apple silicon, use a Python for arm64, outside Rosetta. {NAME_A_PYTHON}"
            )
        case "Darwin", "arm64":
            if machine.release < (13,):
                return "Dormouse needs macOS 13 or later. Update macOS."
            if machine.release < (14,) and machine.python >= (3, 14):
                return f"On macOS 13 Dormouse needs Python 3.11 to 3.13. {NAME_A_PYTHON}"
        case "Windows", processor if processor != "amd64":
            return "On Windows Dormouse needs a Python for x86-64. On an ARM processor, use Linux in WSL."
        case "Linux", "x86_64" | "aarch64":
            if machine.release < OLDEST_GLIBC:
                return (
                    "Dormouse needs a Linux with glibc 2.28 or later, and not musl. "
                    "Use a current Debian, Ubuntu or Fedora, if need be in a container."
                )
        case system, processor if system != "Windows":
            return (
                f"Dormouse cannot run on {system} for {processor}. "
                "Use Linux on x86-64 or 64-bit ARM, macOS on Apple silicon, or Windows on x86-64."
            )
    if not supports_python(machine.python):
        return f"Dormouse needs Python 3.11 to 3.14, and this is {'.'.join(map(str, machine.python))}. {NAME_A_PYTHON}"
    if not machine.is_usual_python:
        return f"Dormouse needs the usual 64-bit CPython, and not PyPy or a free-threaded build. {NAME_A_PYTHON}"
    return None


def supports_python(version: tuple[int, ...]) -> bool:
    return OLDEST_PYTHON <= version <= NEWEST_PYTHON


def has_compiler(machine: Machine) -> bool:
    if machine.system == "Darwin":  # every Mac has a `c++`, which without Xcode's tools only opens a dialog
        return not subprocess.run(["xcode-select", "--print-path"], capture_output=True, check=False).returncode
    return any(map(shutil.which, ("c++", "g++", "clang++", "cl")))


def cpu_features() -> list[str]:
    """Gives the line in which Linux lists the CPU's instructions, or nothing on another system."""
    cpu_file = Path("/proc/cpuinfo")
    return re.findall(r"(?m)^(?:flags|Features)\b.*", cpu_file.read_text())[:1] if cpu_file.exists() else []


def is_x86_without_avx2(machine: Machine) -> bool:
    if sys.platform == "win32":
        return not ctypes.windll.kernel32.IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE)
    return machine.processor == "x86_64" and any("avx2" not in line.split() for line in cpu_features())
