"""Installs Dormouse into a virtual environment, with torch for the CPU and llama.cpp built for this machine.

It runs before anything is installed, so it uses the standard library alone. Python 3.6 must be able to parse this
file, so as to reach the refusal below.
"""

import argparse
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (an older Python could not read `machine`)
    sys.exit("Dormouse needs Python 3.11 to 3.14. Name one, as in `make run PYTHON=python3.13`.")

from machine import (
    Machine,
    cpu_features,
    has_compiler,
    is_x86_without_avx2,
    refusal,
    supports_python,
    this_machine,
    version_in,
)

CHECKOUT = Path(__file__).resolve().parent.parent
# PyPI's torch for Linux brings several GB of CUDA, which the small models have no use for.
CPU_TORCH, CPU_TORCH_INDEX = "torch==2.13.0+cpu", "https://download.pytorch.org/whl/cpu"
PREBUILT_LLAMA_INDEX = "https://abetlen.github.io/llama-cpp-python/whl/cpu"
# Leaving out llama.cpp's tools, and compiling in large units, cuts the build to a third.
WITHOUT_TOOLS = '-DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama.cpp_INCLUDE="{include}"'
# For Linux only. On a Mac, Metal's Objective-C files would be joined into a C file, which does not compile.
LARGE_UNITS = "-DCMAKE_UNITY_BUILD=ON"
# llama.cpp's kernels for Intel's AMX crash, and do not compile in large units.
WITHOUT_AMX = "-U__AMX_INT8__"


class Environment:
    def __init__(self, folder: Path) -> None:
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")
        self.options_file = folder / "cmake-args.txt"
        if not shutil.which("pip", path=self.programs):
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        if not supports_python(version_in(self.evaluate("sys", "version"))):
            sys.exit(f"{folder} holds a Python that Dormouse cannot use. Delete that folder, or install into another.")

    def evaluate(self, module: str, expression: str) -> str:
        """Gives what the environment's own Python prints for `module.expression`, or nothing if that fails."""
        command = [str(self.programs / "python"), "-c", f"import {module}; print({module}.{expression})"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()

    def try_pip(self, *arguments: str, silent: bool = False, cmake_args: str = "") -> bool:
        command = [str(self.programs / "python"), "-m", "pip", *arguments, "--quiet"]
        flags = {name: f"{os.environ.get(name, '')} {WITHOUT_AMX}" for name in ("CFLAGS", "CXXFLAGS")}
        variables = {"CMAKE_ARGS": cmake_args, **flags} if cmake_args else {}
        return not subprocess.run(command, env=os.environ | variables, capture_output=silent, check=False).returncode

    def pip(self, *arguments: str) -> None:
        if not self.try_pip(*arguments):
            sys.exit(f"`pip {' '.join(arguments)}` failed. Mend the cause shown above, and run this again.")


def install_torch(environment: Environment, machine: Machine) -> None:
    installed = environment.evaluate("importlib.metadata", "version('torch')")
    is_users_choice = installed and not installed.endswith("+cpu")
    if machine.system == "Linux" and not is_users_choice:
        say("Installing torch for the CPU (200 MB, about a minute)")
        if not environment.try_pip("install", CPU_TORCH, silent=True):  # a mirror may have it
            environment.pip("install", CPU_TORCH, "--extra-index-url", CPU_TORCH_INDEX)


def install_llama(environment: Environment, machine: Machine) -> None:
    [requirement] = re.findall(r'"(llama-cpp-python==.+?)"', (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    # The options are kept, so that an upgrade does not swap a build for the GPU for one without.
    kept = environment.options_file.read_text(encoding="utf-8") if environment.options_file.exists() else ""
    own_options = os.environ.get("CMAKE_ARGS", kept)
    wheels = wheel_cache(requirement, own_options)
    # CMake can find a compiler that is not on the path, so a build that was asked for is always tried.
    can_build = bool(own_options) or has_compiler(machine)
    if can_build and not any(wheels.glob("*.whl")):
        build_llama(environment, machine, requirement, own_options, wheels)
    if any(wheels.glob("*.whl")):
        environment.pip("install", "--force-reinstall", "--no-deps", str(next(wheels.glob("*.whl"))))
    elif own_options:
        sys.exit(
            f"llama.cpp could not be built with CMAKE_ARGS={own_options}. Mend the cause shown above, "
            'or run this again with CMAKE_ARGS="" for the usual build.'
        )
    else:
        reason = "The build of llama.cpp failed, as shown above" if can_build else "There is no C++ compiler"
        install_prebuilt_llama(environment, machine, requirement, reason)
    environment.options_file.write_text(own_options, encoding="utf-8")


def build_llama(environment: Environment, machine: Machine, requirement: str, own_options: str, wheels: Path) -> None:
    """Builds a wheel in `wheels`. A build that fails shows its errors, and leaves no wheel."""
    say("Building llama.cpp for this machine (once: about 6 minutes on two cores, longer for a GPU)")
    wheels.mkdir(parents=True, exist_ok=True)
    include = wheels / "without-tools.cmake"
    include.write_text("set(LLAMA_BUILD_COMMON OFF)\n", encoding="utf-8")
    usual = WITHOUT_TOOLS.format(include=include.as_posix()) + (f" {LARGE_UNITS}" if machine.system == "Linux" else "")
    options = own_options or usual
    environment.try_pip("wheel", "--no-deps", "--no-cache-dir", "-w", str(wheels), requirement, cmake_args=options)


def install_prebuilt_llama(environment: Environment, machine: Machine, requirement: str, reason: str) -> None:
    if is_x86_without_avx2(machine):
        sys.exit(
            f"{reason}. The prebuilt llama.cpp needs AVX2, which this CPU lacks. "
            "Install a C++ compiler or mend the build, and run this again."
        )
    say(f"{reason}. Taking a prebuilt llama.cpp, which is not tuned to this CPU (under a minute)")
    wheel_only = ("--only-binary", ":all:", "--extra-index-url", PREBUILT_LLAMA_INDEX)
    environment.pip("install", "--force-reinstall", "--no-deps", *wheel_only, requirement)


def wheel_cache(requirement: str, options: str) -> Path:
    """A build uses every instruction that its CPU has, so it must not be reused on another."""
    machine = (requirement, options, platform.machine(), platform.processor(), platform.libc_ver(), cpu_features())
    root = Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache")
    return root / "dormouse" / "wheels" / hashlib.sha256(repr(machine).encode()).hexdigest()[:16]


def say(step: str) -> None:
    print(f"==> {step}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", nargs="?", default=str(CHECKOUT), help="a folder, a wheel or a git URL")
    parser.add_argument("--into", type=Path, required=True, help="the virtual environment, made if need be")
    parser.add_argument("--editable", action="store_true")
    arguments = parser.parse_args()

    machine = this_machine()
    obstacle = refusal(machine)
    if obstacle:
        sys.exit(obstacle)
    environment = Environment(arguments.into)
    install_llama(environment, machine)
    install_torch(environment, machine)
    say("Installing Dormouse and its libraries (400 MB, about 2 minutes)")
    environment.pip("install", *(["--editable"] if arguments.editable else []), arguments.package)
    say(f"Installed {environment.programs / 'dormouse'}")


if __name__ == "__main__":
    main()
