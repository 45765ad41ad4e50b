import pytest

from assistant import load_settings
from tests.storage.support import flip_byte
from tests.support import NEW_PASSPHRASE, PASSPHRASE, line, objects, write_lines

pytestmark = pytest.mark.usefixtures("vault")


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda self: True, raising=False)


@pytest.mark.parametrize(
    ("way", "left"),
    [
        (["--person", "ines"], 2),
        (["--conversation", "b"], 1),
        (["--since", "2025-04"], 2),
        (["--until", "2025-03"], 1),
        (["--since", "2025-03-02", "--until", "2025"], 1),
        (["--import", "some/where/t.jsonl"], 0),
    ],
)
def test_each_way_to_forget(run, tmp_path, way, left):
    later = [line(text, f"2025-{day}T09:00:00", conversation="b") for text, day in (("Hi", "03-31"), ("Bye", "04-01"))]
    path = write_lines(tmp_path / "t.jsonl", [line("Ines called."), *later])
    run("import", path)
    assert [one["id"] for one in objects(run("conversations", "--json"))] == ["b", "c1"]
    assert "t.jsonl" in run("imports").stdout
    run("forget", "--yes", *way)
    assert len(objects(run("export"))) == left
    assert f"{3 - left} forgotten" in run("import", path).stdout
    assert objects(run("import", "--include-forgotten", "--json", path))[0]["added"] == 3 - left


@pytest.mark.parametrize(
    "way", [["--since", "March"], ["--since", "2025", "--until", "2024"], ["--matching", "x", "--since", "2025"]]
)
def test_a_doubtful_way_is_wrong_usage(run, way):
    assert "Usage:" in run("forget", "--yes", *way, status=2).stderr


def test_ask_erases_nothing_without_consent(run):
    run("remember", "My PIN is 4471")
    assert "4471" in run("ask", "Forget my PIN").stdout
    [reply] = objects(run("ask", "--json", "Forget my PIN"))
    assert len(objects(run("export"))) == 2
    run(*reply["answer"].partition("run: dormouse ")[2].split(), "--yes")
    assert run("export").stdout == ""


def test_back_up_damage_repair_and_restore(run, home):
    run("remember", "I keep hens.")
    backup = run("backup").stdout.strip()
    assert backup in run("backups").stdout
    assert backup in run("forget", "--matching", "hens", "--dry-run").stdout
    flip_byte(manifest := next(home.rglob("*.manifest")))
    assert manifest.name in run("check", status=1).stderr
    assert "dormouse repair" in run("memories", status=1).stderr
    assert "Nothing was lost" in run("repair").stdout
    assert "--replace" in run("restore", backup, status=1).stderr
    for source in (backup, str(home / "repaired-1")):
        assert "Restored 2 records" in run("restore", "--replace", source).stdout
        assert "sound" in run("check").stdout


def test_sleep_makes_a_backup_that_is_due(run, configure):
    configure("[backup]\nevery_days = 1")
    run("remember", "I keep hens.")
    assert ["Backed up" in run("sleep").stderr for _ in range(2)] == [True, False]


def test_a_script_recovers_with_the_code_and_is_warned_of_a_weak_passphrase(run, vault, monkeypatch):
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", vault)
    assert "DORMOUSE_NEW_PASSPHRASE" in run("recover", status=1).stderr
    monkeypatch.setenv("DORMOUSE_NEW_PASSPHRASE", "password1")
    changed = run("recover")
    assert "weak" in changed.stderr
    assert "Earlier backups" in changed.stderr
    for secret, status in ((vault, 1), (PASSPHRASE, 1), ("password1", 0), (changed.stdout.strip(), 0)):
        monkeypatch.setenv("DORMOUSE_PASSPHRASE", secret)
        run("check", status=status)


def test_at_a_terminal_the_new_code_must_be_typed_back(run, at_a_terminal, monkeypatch):
    monkeypatch.setattr("tui.commands.keys.new_recovery_code", lambda: "ABCD-WXYZ")
    twice = f"{NEW_PASSPHRASE}\n" * 2
    assert "ends differently" in run("passphrase", stdin=f"{twice}ABCD\n", status=1).stderr
    run("check")
    assert "Backed up" in run("passphrase", stdin=f"{twice}wxyz\ny\n").stderr
    run("check", status=1)


def test_the_keyring_is_used_only_once_opted_in_and_follows_a_change(run, system_keyring, monkeypatch):
    run("keyring", "on")
    monkeypatch.delenv("DORMOUSE_PASSPHRASE")
    monkeypatch.setenv("DORMOUSE_NEW_PASSPHRASE", NEW_PASSPHRASE)
    run("passphrase")
    assert list(system_keyring.passwords.values()) == [NEW_PASSPHRASE]
    run("check")
    system_keyring.passwords = dict.fromkeys(system_keyring.passwords, "stale")
    assert "does not fit" in run("check", status=1).stderr
    run("keyring", "off")
    assert system_keyring.passwords == {}
    monkeypatch.setattr("keyring.get_keyring", lambda: pytest.fail("The keyring was contacted."))
    assert "No terminal" in run("check", status=1).stderr


def test_a_keyring_that_does_not_encrypt_is_refused(run, system_keyring):
    system_keyring.priority = 0.5
    assert "cannot be used" in run("keyring", "on", status=1).stderr
    assert (system_keyring.passwords, load_settings().keyring) == ({}, False)
