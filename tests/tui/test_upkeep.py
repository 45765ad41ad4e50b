import zipfile

import pytest

from assistant import load_settings
from assistant.base import paths
from models.catalogue import ENCODERS
from models.store import ModelStore
from tests.assistant.importing.samples import chatgpt, write
from tests.support import TEST_MODEL, objects


def test_config_changes_one_setting_and_keeps_the_rest(run, configure):
    configure("# mine\n[sleep]\non_battery = true\n")
    for name, value in {
        "sleep.idle_minutes": "2",
        "backup.folder": "~/My backups",
        "theme": "nord",
        "keys.new": "f9",
    }.items():
        run("config", "set", name, value)
    assert run("config", "get", "backup.folder").stdout == "~/My backups\n"
    assert "sleep.idle_minutes = 2.0\n" in run("config").stdout
    run("config", "unset", "theme")
    assert (load_settings().theme, load_settings().sleep.on_battery) == ("dormouse", True)
    assert "# mine" in paths.config_file().read_text()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("sleep.idle_minutes", "soon", "sleep.idle_minutes"),
        ("sleep.idle_minutes", "-1", "sleep.idle_minutes"),
        ("sleep", "1", "no setting"),
        ("theme", "plaid", "choices are"),
        ("keys.new", "banana", "like f5"),
    ],
)
def test_a_bad_setting_is_refused(run, name, value, cause):
    assert cause in run("config", "set", name, value, status=1).stderr
    assert not paths.config_file().exists()


def test_a_misspelt_setting_can_be_taken_out(run, configure):
    configure("modle = 'x'")
    assert "config unset" in run("doctor", status=1).stdout
    run("config", "unset", "modle")
    run("config")


def test_doctor_finds_each_fault_and_names_its_fix(run, vault, home, monkeypatch, tmp_path):
    def problems(status):
        return {
            one["subject"]: one["fix"]
            for one in objects(run("doctor", "--json", status=status))
            if one["state"] == "problem"
        }

    assert problems(0) == {}
    monkeypatch.setenv("DORMOUSE_MODELS", str(write(tmp_path / f"models/{TEST_MODEL}.gguf", "junk").parent))
    (home / "vault").chmod(0o755)
    (home / "vault/keys.a").unlink()
    fixes = problems(1)
    assert fixes.keys() == {"models", "permissions", "vault"}
    assert all(word in " ".join(fixes.values()) for word in ("models get", "chmod", "repair"))


def test_the_shell_completes_commands_and_settings(run, monkeypatch):
    assert "_DORMOUSE_COMPLETE" in run("completion", "zsh").stdout
    monkeypatch.setenv("_DORMOUSE_COMPLETE", "bash_complete")
    for words, completed in {"dormouse doc": "doctor", "dormouse config set sleep.id": "sleep.idle_minutes"}.items():
        monkeypatch.setenv("COMP_WORDS", words)
        monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
        assert run().stdout == f"plain,{completed}\n"


def test_models_travel_in_one_file(run, monkeypatch, tmp_path):
    here, there, parcel = ModelStore(tmp_path / "here"), tmp_path / "there", tmp_path / "models.zip"
    for name in (TEST_MODEL, *(name for name in ENCODERS if "multilingual" not in name)):
        for path in here.files_of(name):
            write(path, f"weights of {name}")
    monkeypatch.setenv("DORMOUSE_MODELS", str(here.folder))
    run("models", "pack", str(parcel))
    with zipfile.ZipFile(parcel, "a") as archive:
        archive.writestr("../stowaway", "x")
    monkeypatch.setenv("DORMOUSE_MODELS", str(there))
    damaged = write(tmp_path / "damaged.zip", parcel.read_bytes().replace(b"weights of smol", b"weights of smal"))
    assert "damaged" in run("models", "unpack", str(damaged), status=1).stderr
    assert list(there.iterdir()) == []
    assert "The models are ready." in run("models", "unpack", str(parcel)).stderr
    assert (there / f"{TEST_MODEL}.gguf").read_text() == f"weights of {TEST_MODEL}"
    assert not (tmp_path / "stowaway").exists()


def test_import_previews_counts_and_is_undone(run, vault, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "conversations.json", [chatgpt("Hens", "I keep hens."), 7]).parent)
    assert "would add 2 records" in run("import", "--dry-run", "conversations.json").stdout
    result = run("import", "conversations.json")
    assert result.stdout == "conversations.json: added 2 records (1 message, 1 title); skipped 1 broken conversation.\n"
    assert "conversation 2" in result.stderr
    assert "Sleep needs under a minute" in result.stderr
    assert "not encrypted" in run("export", "--markdown", "out").stderr
    run("import", "--undo", "conversations.json", "--yes")
    assert run("export").stdout == ""
