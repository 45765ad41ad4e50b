"""The app and what lies outside it: `dormouse lock` and the clipboard."""

import asyncio
from contextlib import ExitStack

import pyperclip
import pytest

from assistant import Opening, is_held, load_settings, lock_vault
from tests.support import PASSPHRASE
from tests.tui.driver import launch

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("vault", "engine")]


@pytest.mark.parametrize("attached", [False, True])
async def test_dormouse_lock_locks_the_app_and_keeps_its_draft(attached):
    with ExitStack() as stack:
        if attached:
            stack.enter_context(Opening(load_settings()).unlock(PASSPHRASE))
        async with launch() as user:
            await user.settle()
            await user.paste("Half a thought")
            await asyncio.to_thread(lock_vault)
            await user.see("The vault is locked")
            assert not is_held()
            await user.send(PASSPHRASE)
            assert user.draft == "Half a thought"


async def test_dormouse_lock_cuts_short_the_sleep_of_an_app_that_is_locking(engine):
    async with launch() as user:
        await user.settle()
        await user.send("I live in Cork.")
        engine.pause_after = 0
        user.app.action_lock(sleep_minutes=10)
        assert await asyncio.to_thread(engine.paused.wait, 30)
        await asyncio.to_thread(lock_vault)
        await user._until(lambda: user.app._locking is None)
        assert "The vault is locked" in user.text


async def test_copy_says_copied_only_when_that_is_known(system_clipboard, monkeypatch):
    def absent(text):
        raise pyperclip.PyperclipException

    async with launch() as user:
        await user.settle()
        await user.send("Hello.")
        await user.press("ctrl+y")
        await user.see("Copied")
        assert system_clipboard.pop() == "Noted."
        for copy, ssh in ((absent, ""), (lambda text: None, ""), (system_clipboard.append, "yes")):
            monkeypatch.setattr(pyperclip, "copy", copy)
            monkeypatch.setenv("SSH_CONNECTION", ssh)
            user.app.clear_notifications()
            await user._until(lambda: "Copied" not in user.text and "Asked" not in user.text)
            await user.press("ctrl+y")
            await user.see("Asked the terminal")
        assert (system_clipboard, user.app.clipboard) == ([""], "Noted.")
