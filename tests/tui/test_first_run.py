import re

import pytest

from assistant import InputError, has_vault, load_settings
from tests.support import PASSPHRASE
from tests.tui.driver import launch
from tui.app import DormouseApp

pytestmark = pytest.mark.usefixtures("engine")


async def test_from_nothing_to_the_chat(snapshot):
    async with launch(passphrase=None) as user:
        await user.see("Welcome")
        assert user.frame == snapshot(name="welcome")
        await user.press("enter")
        await user.see("Passphrase")
        user.type_ahead(*PASSPHRASE, "enter", "b", "enter")
        await user.see("The two differ")
        await user.press("b", "enter")
        await user.see("That passphrase is weak")
        user.type_ahead("a", "enter", "a", "enter")
        await user.see("Recovery code")
        [code] = re.findall(r"(?:\w{4}-){7}\w{4}", user.text)
        assert not has_vault()
        await user.press("0", "enter")
        await user.see("ends differently")
        await user.press(*code[-4:].lower(), "enter")
        await user.see("nothing to download")
        await user.press("enter")
        await user.settle()
        assert user.frame == snapshot(name="empty chat")


async def test_a_wrong_passphrase_can_be_tried_again(vault):
    async with launch("wrong") as user:
        await user.see("neither this vault's passphrase")
        await user.send(PASSPHRASE)
        assert "awake" in user.text


async def test_terms_come_before_a_download_and_a_refusal_offers_the_fallback(vault, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("DORMOUSE_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("DORMOUSE_MODEL", "qwen3-4b")
    async with launch() as user:
        await user.see("qwen3-4b: 2.5 GB, Apache-2.0 licence")
        assert not (tmp_path / "models").exists()
        await user.press("enter")
        await user.see("smollm2-1.7b: 1.1 GB")
        assert "403" in user.text
        assert "Enter uses smollm2-1.7b instead" in " ".join(user.text.replace("│", "").split())


@pytest.mark.parametrize("config", ['theme = "plaid"', '[keys]\nfly = "f2"', '[keys]\nnew = "control-n"'])
def test_unknown_themes_and_keys_are_named(home, config):
    home.mkdir()
    (home / "config.toml").write_text(config)
    with pytest.raises(InputError, match=r"plaid|fly|control-n"):
        DormouseApp(load_settings())
