from unittest.mock import Mock

import pytest

from assistant import Dictation, Filter, Opening, load_settings, new_recovery_code
from tests.assistant.importing.samples import pdf, write
from tests.support import NEW_PASSPHRASE, PASSPHRASE, texts
from tests.tui.driver import launch

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("vault", "engine")]


async def test_importing_with_a_preview_and_undoing_it(tmp_path):
    folder = write(tmp_path / "My [b]journal/2025-01-10.md", "I live in Cork.").parent
    write(folder / "scan.pdf", pdf(""))
    async with launch() as user:
        await user.settle()
        await user.paste(f"/import '{folder}'")
        await user.press("enter")
        await user.see("would add 1 record (1 note)")
        await user.see("scan.pdf: it has no text")
        assert user.app.assistant.memory.export() == []
        await user.pilot.click("#own")
        await user.pilot.click("#start")
        await user.see("My [b]journal: added 1 record")
        await user.settle()
        [note] = user.app.assistant.memory.export()
        assert note.place.own
        assert user.app.assistant.core.memory.lacking_vectors() == []

        await user.send("/recall Cork")
        await user.press("shift+tab", "enter")
        await user.see("Written on 10 Jan 2025")
        await user.press("escape", "escape")
        await user.paste("/import")
        await user.press("enter")
        await user.see("Or undo one")
        await user.press("tab", "enter")
        await user.see("This erases 1 note")
        await user.pilot.click("#erase")
        await user.settle()
        assert user.app.assistant.memory.export() == []


async def test_an_attachment_goes_with_the_next_message_as_material(tmp_path, engine):
    path = write(tmp_path / "Lease.pdf", pdf("I live in Cork."))
    async with launch() as user:
        await user.settle()
        await user.send(f"/attach {path}")
        await user.see("With Lease.pdf")
        await user.send("What is this?")
        await user.send("Thanks.")
        first, _, second, _ = user.app.assistant.memory.browse(Filter(kind="message"))
    assert (first.pastes, second.pastes) == (["[Lease.pdf, page 1]\nI live in Cork."], [])
    assert "I live in Cork." in engine.last_prompt


async def test_an_attached_app_works_alike_and_outlives_the_holder():
    with Opening(load_settings()).unlock(PASSPHRASE) as holder:
        holder.memory.remember("I keep hens.")
        holder.access.recall(None, "hens")
        async with launch() as user:
            await user.settle()
            await user.send("Hello.")
            await user.see("Noted.")
            await user.press("ctrl+b", "left")
            await user.see("mcp asked for “hens”")
            await user.press("down", "v")
            await user.see("private ")
            await user.press("escape")
            holder.close()
            await user.send("Still there?")
            await user.see("The Dormouse that held")
            assert texts(user.app.assistant.memory.browse(Filter(kind="message")))[-2:] == ["Still there?", "Noted."]


async def test_a_new_passphrase_locks_an_attached_app_and_spares_its_draft():
    with Opening(load_settings()).unlock(PASSPHRASE) as holder:
        async with launch() as user:
            await user.settle()
            await user.paste("Half a thought")
            holder.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())
            await user.see("The vault is locked")
            await user.paste(NEW_PASSPHRASE)
            await user.press("enter")
            await user.see("Half a thought")


async def test_watching_a_folder_of_chats_and_stopping(tmp_path):
    folder = write(tmp_path / "Chats/WhatsApp.txt", "04/03/2025, 09:00 - [b]Oda: hello\n").parent
    async with launch() as user:
        await user.settle()
        await user.paste(f"/watch {folder}")
        await user.press("enter")
        await user.see("Which speaker is you?")
        await user.pilot.click("#month-first")
        await user.press("tab", "enter", "down", "enter")
        await user.pilot.click("#start")
        await user.see("watched from now on")
        [said] = user.app.assistant.memory.browse(Filter(kind="message"))
        assert (said.speaker, said.at.month) == (None, 4)
        await user.paste("/watch")
        await user.press("enter")
        await user.see("Or stop watching one")
        await user.press("tab", "enter")
        await user.settle()
        assert user.app.assistant.watching.listed() == []


async def test_dictation_goes_into_the_input_and_is_not_sent(monkeypatch):
    async with launch() as user:
        await user.settle()
        await user.press("f4")
        await user.see("models get speech")
        monkeypatch.setattr(Dictation, "start", lambda self: setattr(self, "_stream", Mock()))
        monkeypatch.setattr(Dictation, "finish", lambda self: self.cancel() or "and eggs")
        await user.paste("milk")
        await user.press("f4")
        await user.see("Listening")
        await user.press("f4")
        await user.see("milk and eggs")
        assert user.app.assistant.memory.export() == []
