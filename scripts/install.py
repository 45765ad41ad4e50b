"""Installs Dormouse into a virtual environment, with torch for the CPU and llama.cpp built for this machine.

It runs before anything is installed, so it uses the standard library alone.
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

CHECKOUT = Path(__file__).resolve().parent.parent
# PyPI's torch for Linux brings several GB of CUDA, which the small models have no use for.
CPU_TORCH, CPU_TORCH_INDEX = "torch==2.13.0+cpu", "https://download.pytorch.org/whl/cpu"
PREBUILT_LLAMA_INDEX = "https://abetlen.github.io/llama-cpp-python/whl/cpu"
# Leaving out llama.cpp's tools, and compiling in large units, cuts the build to a third.
QUICK_BUILD = "-DLLAVA_BUILD=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_PROJECT_llama.cpp_INCLUDE={include}"
# llama.cpp's kernels for Intel's AMX crash, and do not compile in large units.
WITHOUT_AMX = "-U__AMX_INT8__"


class Environment:
    def __init__(self, folder: Path) -> None:
        self.programs = folder / ("Scripts" if os.name == "nt" else "bin")
        if not shutil.which("pip", path=self.programs):
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")

    def try_pip(self, *arguments: str, silent: bool = False, cmake_args: str = "") -> bool:
        command = [str(self.programs / "python"), "-m", "pip", *arguments, "--quiet"]
        flags = {name: f"{os.environ.get(name, '')} {WITHOUT_AMX}" for name in ("CFLAGS", "CXXFLAGS")}
        variables = {"CMAKE_ARGS": cmake_args, **flags} if cmake_args else {}
        return not subprocess.run(command, env=os.environ | variables, capture_output=silent, check=False).returncode

    def pip(self, *arguments: str, cmake_args: str = "") -> None:
        if not self.try_pip(*arguments, cmake_args=cmake_args):
            sys.exit(f"`pip {' '.join(arguments)}` failed. Mend the cause shown above, and run this again.")


def install_torch(environment: Environment) -> None:
    if platform.system() == "Linux":
        say("Installing torch for the CPU (200 MB, about a minute)")
        if not environment.try_pip("install", CPU_TORCH, silent=True):  # a mirror may have it
            environment.pip("install", CPU_TORCH, "--extra-index-url", CPU_TORCH_INDEX)


def install_llama(environment: Environment) -> None:
    [requirement] = re.findall(r'"(llama-cpp-python==.+?)"', (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    if not any(map(shutil.which, ("c++", "g++", "clang++", "cl"))):
        say("There is no C++ compiler, so taking a prebuilt llama.cpp (under a minute)")
        environment.pip("install", requirement, "--prefer-binary", "--extra-index-url", PREBUILT_LLAMA_INDEX)
        return
    own_options = os.environ.get("CMAKE_ARGS", "")
    wheels = wheel_cache(requirement, own_options)
    if not any(wheels.glob("*.whl")):
        say("Building llama.cpp for this machine (once: about 6 minutes on two cores, longer for a GPU)")
        wheels.mkdir(parents=True, exist_ok=True)
        include = wheels / "without-tools.cmake"
        include.write_text("set(LLAMA_BUILD_COMMON OFF)\n", encoding="utf-8")
        options = own_options or QUICK_BUILD.format(include=f'"{include.as_posix()}"')
        environment.pip("wheel", "--no-deps", "--no-cache-dir", "-w", str(wheels), requirement, cmake_args=options)
    environment.pip("install", "--force-reinstall", "--no-deps", str(next(wheels.glob("*.whl"))))


def wheel_cache(requirement: str, options: str) -> Path:
    """A build uses every instruction that its CPU has, so it must not be reused on another."""
    cpu_file = Path("/proc/cpuinfo")
    features = re.findall(r"(?m)^(?:flags|Features)\b.*", cpu_file.read_text())[:1] if cpu_file.exists() else []
    machine = (requirement, options, platform.machine(), platform.processor(), platform.libc_ver(), features)
    root = Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache")
    return root / "dormouse" / "wheels" / hashlib.sha256(repr(machine).encode()).hexdigest()[:16]


def say(step: str) -> None:
    print(f"==> {step}", file=sys.stderr, flush=True)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what meets an older Python)
        sys.exit("Dormouse needs Python 3.11 or later. Name one, as in `make run PYTHON=python3.12`.")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", nargs="?", default=str(CHECKOUT), help="a folder, a wheel or a git URL")
    parser.add_argument("--into", type=Path, required=True, help="the virtual environment, made if need be")
    parser.add_argument("--editable", action="store_true")
    arguments = parser.parse_args()

    environment = Environment(arguments.into)
    install_torch(environment)
    install_llama(environment)
    say("Installing Dormouse and its libraries (400 MB, about 2 minutes)")
    environment.pip("install", *(["--editable"] if arguments.editable else []), arguments.package)
    say(f"Installed {environment.programs / 'dormouse'}")


if __name__ == "__main__":
    main()
