"""The installer's decisions, with stand-ins for pip and the machine."""

import ast
import hashlib
import importlib
import platform
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]
SCRIPT = ROOT / "scripts" / "install.py"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
LINUX = ("Linux", "x86_64", (2, 28), (3, 11))
MAC = ("Darwin", "arm64", (14, 0), (3, 14))
CUDA = "-DGGML_CUDA=on"


class Computer:
    """Stands in for every program that the script runs."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.has_compiler = self.builds_succeed = True
        self.flags, self.python, self.torch = "flags : sse2 avx avx2", "3.11.7 (main)", ""
        self.builds, self.installs = [], []

    def install(self, *kind):
        machine = importlib.import_module("machine")
        patch = self.monkeypatch.setattr
        patch(machine, "this_machine", lambda: machine.Machine(*kind))
        patch(machine, "cpu_features", lambda: [self.flags])
        patch(platform, "processor", lambda: "")
        patch(subprocess, "run", self.run)
        patch("venv.create", lambda folder, **options: folder.mkdir(exist_ok=True))
        patch("shutil.which", lambda name, path=None: name == "c++" and (self.has_compiler or kind == MAC))
        patch(sys, "argv", ["install.py", "--into", str(self.folder)])
        self.installs = []
        runpy.run_path(str(SCRIPT), run_name="__main__")

    def run(self, command, env=None, **options):
        succeeded, output = True, ""
        match command:
            case ["xcode-select", *_]:
                succeeded = self.has_compiler
            case [_, "-c", code]:
                output = self.torch if "torch" in code else self.python
            case [_, "-m", "pip", "wheel", *_]:
                self.builds.append(env["CMAKE_ARGS"])
                if succeeded := self.has_compiler and self.builds_succeed:
                    Path(command[command.index("-w") + 1], "llama_cpp_python.whl").touch()
            case [_, "-m", "pip", "install", *arguments]:
                self.installs.append(" ".join(arguments))
            case _:
                pytest.fail(f"The script ran {command}.")
        return subprocess.CompletedProcess(command, int(not succeeded), output)

    def installed(self, word):
        return [arguments for arguments in self.installs if word in arguments]


@pytest.fixture
def computer(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT.parent)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CMAKE_ARGS", raising=False)
    return Computer(tmp_path / "venv", monkeypatch)


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        (("Linux", "x86_64", (2, 39), (3, 15)), "3.11 to 3.14, and this is 3.15"),
        (("Linux", "x86_64", (2, 39), (3, 14), False), "free-threaded"),
        (("Linux", "x86_64", (2, 27), (3, 12)), "glibc 2.28"),
        (("Linux", "aarch64", (), (3, 12)), "musl"),
        (("Linux", "armv7l", (2, 39), (3, 12)), "64-bit ARM"),
        (("FreeBSD", "amd64", (), (3, 12)), "Use Linux"),
        (("Darwin", "x86_64", (15, 1), (3, 12)), "Intel Macs.*Rosetta"),
        (("Darwin", "arm64", (12, 7), (3, 12)), "macOS 13 or later"),
        (("Darwin", "arm64", (13, 6), (3, 14)), "3.11 to 3.13"),
        (("Windows", "arm64", (), (3, 12)), "WSL"),
        (("Windows", "win32", (), (3, 12)), "Python for x86-64"),
    ],
)
def test_an_unsupported_machine_is_refused_before_anything_is_made(computer, tmp_path, kind, advice):
    with pytest.raises(SystemExit, match=advice):
        computer.install(*kind)
    assert not any(tmp_path.iterdir())


def test_this_machine_is_supported(computer):
    machine = importlib.import_module("machine")
    assert machine.refusal(machine.this_machine()) is None


def test_an_old_python_reaches_the_refusal(monkeypatch):
    code = compile(ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 6)), SCRIPT, "exec")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 10, 14))
        with pytest.raises(SystemExit, match=r"3\.11 to 3\.14"):
            exec(code, {})


def test_the_package_allows_the_same_pythons(computer):
    supports, allowed = importlib.import_module("machine").supports_python, SpecifierSet(PROJECT["requires-python"])
    minors = range(6, 20)
    assert [n for n in minors if supports((3, n))] == [n for n in minors if f"3.{n}" in allowed] == [11, 12, 13, 14]


def test_an_environment_with_an_unsupported_python_is_refused(computer):
    computer.python = "3.15.0 (main)"
    with pytest.raises(SystemExit, match="Delete that folder"):
        computer.install(*LINUX)
    assert (computer.builds, computer.installs) == ([], [])


@pytest.mark.parametrize(
    ("kind", "large_units"),
    [
        (LINUX, True),
        (("Linux", "aarch64", (2, 39), (3, 14)), True),
        (MAC, False),
        (("Darwin", "arm64", (13, 0), (3, 13)), False),
        (("Windows", "amd64", (), (3, 12)), False),
    ],
)
def test_llama_is_built_once_and_in_large_units_only_on_linux(computer, kind, large_units):
    computer.install(*kind)
    computer.install(*kind)
    [options] = computer.builds
    assert ("UNITY_BUILD" in options) == large_units
    assert computer.installed("llama_cpp_python.whl")


def test_wheels_that_are_already_cached_are_found(computer, tmp_path):
    [requirement] = [line for line in PROJECT["dependencies"] if line.startswith("llama")]
    key = repr((requirement, "", platform.machine(), "", platform.libc_ver(), [computer.flags]))
    folder = tmp_path / "cache/dormouse/wheels" / hashlib.sha256(key.encode()).hexdigest()[:16]
    folder.mkdir(parents=True)
    (folder / "earlier.whl").touch()
    computer.install(*LINUX)
    assert computer.installed("earlier.whl")
    assert not computer.builds


@pytest.mark.parametrize("kind", [LINUX, MAC])
@pytest.mark.parametrize(("has_compiler", "reason"), [(True, "failed"), (False, "no C++ compiler")])
def test_the_prebuilt_wheel_stands_in_for_a_build(computer, capsys, kind, has_compiler, reason):
    computer.has_compiler, computer.builds_succeed = has_compiler, False
    computer.install(*kind)
    assert bool(computer.builds) == has_compiler
    [arguments] = computer.installed("llama")
    assert "--only-binary" in arguments
    [notice] = [line for line in capsys.readouterr().err.splitlines() if "prebuilt" in line]
    assert reason in notice


@pytest.mark.parametrize("has_compiler", [True, False])
def test_only_x86_needs_avx2_for_the_prebuilt_wheel(computer, has_compiler):
    computer.has_compiler, computer.builds_succeed, computer.flags = has_compiler, False, "flags : sse2 avx"
    with pytest.raises(SystemExit, match="AVX2"):
        computer.install(*LINUX)
    assert not computer.installs
    computer.install("Linux", "aarch64", (2, 39), (3, 12))
    assert computer.installed("--only-binary")


@pytest.mark.parametrize("has_compiler", [True, False])
def test_a_gpu_build_that_fails_is_not_replaced(computer, monkeypatch, has_compiler):
    monkeypatch.setenv("CMAKE_ARGS", CUDA)
    computer.has_compiler, computer.builds_succeed = has_compiler, False
    with pytest.raises(SystemExit, match=CUDA):
        computer.install(*LINUX)
    assert not computer.installs


def test_a_gpu_build_lasts_until_the_user_ends_it(computer, monkeypatch):
    monkeypatch.setenv("CMAKE_ARGS", CUDA)
    computer.install(*LINUX)
    for_gpu = computer.installed("llama")
    monkeypatch.delenv("CMAKE_ARGS")
    computer.install(*LINUX)
    assert (computer.builds, computer.installed("llama")) == ([CUDA], for_gpu)
    monkeypatch.setenv("CMAKE_ARGS", "")
    computer.install(*LINUX)
    assert computer.installed("llama") != for_gpu


@pytest.mark.parametrize(("present", "is_replaced"), [("", True), ("2.12.0+cpu", True), ("2.13.0", False)])
def test_a_torch_with_cuda_is_kept(computer, present, is_replaced):
    computer.torch = present
    computer.install(*LINUX)
    assert bool(computer.installed("+cpu")) == is_replaced


def test_the_manuals_command_keeps_the_pin_on_torch():
    manual = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")
    [requirement] = re.findall(r'pip install[^`\n]*?(torch[^"`\s]*)', manual)
    assert requirement in PROJECT["dependencies"]
