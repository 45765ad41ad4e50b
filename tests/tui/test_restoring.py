import pytest

from assistant import LocalAssistant, load_settings, new_recovery_code
from assistant.vault.passphrases import keep_in_keyring
from tests.storage.support import ruin_rows
from tests.support import NEW_PASSPHRASE, PASSPHRASE, objects


@pytest.fixture
def backup(vault, run):
    """Since this backup, the hens were forgotten and the passphrase was changed."""
    run("remember", "I keep hens.")
    run("clients", "add", "editor")
    path = run("backup").stdout.strip()
    run("forget", "--matching", "hens", "--yes")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        assistant.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())
    return path


def test_restore_says_that_it_could_not_open_the_present_vault(run, backup):
    said = run("restore", "--replace", backup).stdout
    assert all(words in said for words in ("could not be opened", "every token is revoked", "Revoked: editor"))


def test_a_script_names_the_present_passphrase(run, backup, monkeypatch, home):
    monkeypatch.setenv("DORMOUSE_PRESENT_PASSPHRASE", "a typo")
    assert "Nothing was restored" in run("restore", "--replace", backup, status=1).stderr
    assert not (home / "replaced-1").exists()
    monkeypatch.setenv("DORMOUSE_PRESENT_PASSPHRASE", NEW_PASSPHRASE)
    [report] = objects(run("restore", "--replace", "--json", backup))
    assert (report["records"], report["carried_over"]["forgotten"], report["carried_over"]["revoked"]) == (0, 2, [])


def test_the_keyring_is_tried(run, backup, system_keyring):
    keep_in_keyring(NEW_PASSPHRASE)
    assert "Erased 2 records" in run("restore", "--replace", backup).stdout


def test_the_terminal_is_asked_until_the_answer_fits(run, backup, monkeypatch):
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda self: True, raising=False)
    assert "Erased 2 records" in run("restore", "--replace", backup, stdin=f"a typo\n{NEW_PASSPHRASE}\n").stdout


def test_repair_says_what_it_marked(vault, run, home):
    [fact] = objects(run("remember", "--json", "I keep hens."))
    run("private", fact["id"])
    ruin_rows(home / "vault", lambda content: content.record.private)
    assert "Marked 1 record private" in run("repair").stdout
