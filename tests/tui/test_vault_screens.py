import gc
import re
import time

import pytest

from assistant import Filter, LocalAssistant, Message, load_settings
from storage.keys import Keys
from tests.support import NEW_PASSPHRASE, PASSPHRASE, imported, line, texts, write_lines
from tests.tui.driver import launch

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("vault", "engine")]


async def enter(user, text):
    await user.paste(text)
    await user.press("enter")


async def locked(user):
    await user.see("The vault is locked")
    await user._until(lambda: user.app._locking is None)


def alive(kind):
    gc.collect()
    return [thing for thing in gc.get_objects() if type(thing) is kind]


async def test_locking_drops_keys_memories_and_the_screen_and_brings_the_draft_back():
    others = alive(Keys)
    async with launch() as user:
        await user.settle()
        await user.send("My tortoise is called Quillibet.")
        await user.paste("Half a thought")
        await user.press("ctrl+y", "ctrl+b")
        await user.see("Timeline")
        await user.press("f2")
        await locked(user)
        assert not re.search("Quillibet|thought|Copied", user.text)
        assert user.app.clipboard == ""
        assert all(keys in others for keys in alive(Keys))
        assert not any("Quillibet" in message.text for message in alive(Message))
        await enter(user, "wrong")
        await user.see("neither")
        await user.send(PASSPHRASE)
        assert "Quillibet" in user.text
        assert user.draft == "Half a thought"


async def test_an_idle_lock_hides_at_once_and_sleeps_before_it_drops_the_keys(configure, monkeypatch):
    configure("[lock]\nafter_minutes = 30")
    async with launch() as user:
        await user.settle()
        await user.send("I keep hens.")
        after_a_suspend = time.time() + 3600
        monkeypatch.setattr(
            "tui.idle_clock.time", type("Clock", (), {"time": lambda: after_a_suspend, "monotonic": time.monotonic})
        )
        await user.press("x")
        await locked(user)
        await user.send(PASSPHRASE)
        assert texts(user.app.assistant.memory.browse(Filter(kind="fact"))) == ["I keep hens."]
        assert user.draft == ""


def test_sleep_before_a_lock_is_bounded(engine):
    assistant = LocalAssistant.open(load_settings(), PASSPHRASE)
    imported(
        assistant, write_lines(assistant.core.memory._vault.folder.parent / "t", [line("I keep hens and I sing.")])
    )
    engine.pause_after = 0  # the model never finishes
    assistant.sleep_and_close(minutes=0.05)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as reopened:
        assert reopened.memory.browse(Filter(kind="fact")) == []
        assert reopened.status().backlog


async def set_new_passphrase(user):
    await user.see("New passphrase")
    user.type_ahead(*NEW_PASSPHRASE, "enter", *NEW_PASSPHRASE, "enter")
    await user.see("New recovery code")
    await enter(user, re.findall(r"(?:\w{4}-){7}(\w{4})", user.text)[0])
    await user.see("Make a new one now?")


async def test_a_new_passphrase_needs_the_old_one_and_offers_a_backup(tmp_path):
    async with launch() as user:
        await user.settle()
        await enter(user, "/passphrase")
        await user.see("the present one")
        await enter(user, "wrong")
        await user.see("neither")
        await enter(user, PASSPHRASE)
        await set_new_passphrase(user)
        await user.press("tab", "enter")
        await user.see("Back up into")
        await user.press("enter")
        await user.see("Backed up, and verified")
    assert len(list((tmp_path / "backups").iterdir())) == 1
    LocalAssistant.open(load_settings(), NEW_PASSPHRASE).close()


async def test_the_recovery_code_leads_to_a_new_passphrase(vault):
    async with launch(vault) as user:
        await set_new_passphrase(user)
        await user.press("escape")
        await user.see("The passphrase is changed")
    LocalAssistant.open(load_settings(), NEW_PASSPHRASE).close()


async def test_the_keyring_is_turned_on_and_off(system_keyring):
    async with launch() as user:
        await user.settle()
        await enter(user, "/keyring")
        await user.see("whoever uses your login")
        await user.send(PASSPHRASE)
        assert list(system_keyring.passwords.values()) == [PASSPHRASE]
        await user.send("/keyring")
        assert system_keyring.passwords == {}


async def test_the_reminder_goes_with_a_backup_which_a_wish_to_forget_then_names():
    async with launch() as user:
        await user.settle()
        await user.send("My PIN is 4471")
        await user.send("/new")
        assert "no backup yet" in user.text
        await enter(user, "/backup")
        await user.see("Back up into")
        await user.press("enter")
        await user.settle()
        await user.send("/new")
        assert "no backup yet" not in user.text
        await user.press(*"Please forget my PIN", "enter")
        await user.see("will still hold it")
        await user.press("shift+tab", "shift+tab", "shift+tab", "enter")
        await user.settle()
        assert ([one.text for one in user.app.assistant.memory.export()], user.draft) == (["Noted."], "")


@pytest.mark.parametrize(("typed", "offer", "erased"), [("March 2025", "31 March 2025", 300), ("", "old.jsonl", 301)])
async def test_forget_offers_periods_and_imports_and_lists_all_of_a_long_preview(tmp_path, typed, offer, erased):
    rows = [*(line(f"Line {number}") for number in range(299)), line("The last one"), line("Hi", "2025-05-01")]
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        imported(assistant, write_lines(tmp_path / "old.jsonl", rows))
    async with launch() as user:
        await user.settle()
        await enter(user, "/forget")
        await user.see("Forget what?")
        await user.paste(typed)
        await user.see(offer)
        await user.press("enter")
        await user.see(f"This erases {erased} messages")
        await user.press("shift+tab", "end", "end")
        await user.see("The last one")


async def test_forget_offers_the_matches_inside_words_and_shows_a_notes_part(tmp_path):
    (path := tmp_path / "a.md").write_text("I keep hens.\n\nI went shopping.")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        imported(assistant, path)
    async with launch() as user:
        await user.settle()
        await enter(user, "/forget PIN")
        await user.see("1 memory with that only inside a word")
        await user.press("tab", "enter")
        await user.see("This erases part of 1 note")
        await user.see("I went shopping.")
