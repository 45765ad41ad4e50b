import errno
import re

import pytest

from assistant import Filter, load_settings
from assistant.app.chat import ChatControls
from storage import files
from tests.storage.support import contents
from tests.support import PASSPHRASE, imported, line, texts, write_lines
from tests.tui.driver import launch
from tui.widgets.citation import Citation

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("vault", "engine", "fixed_clock")]
HOSTILE = "[/x] [Important] [@click=app.quit]go[/] <name> \x1b]0;owned\x07 \x9b2J"


def saved(user):
    return texts(user.app.assistant.memory.browse(Filter(kind="message")))


async def test_a_reply_streams_as_markdown_with_its_memories(engine, snapshot):
    engine.replies += ["Noted.", "Your tortoise is called **Gus**."]
    async with launch() as user:
        await user.settle()
        await user.send("My tortoise is called Gus.")
        await user.send("/sleep")
        assert "Learnt 1" in user.text
        await user.send("/new")
        await user.send("What is my tortoise called?")
        await user.press("shift+tab")
        await user.see("Why: ")
        assert re.sub(r"Why: [^╭]*", "Why: …\n", user.frame) == snapshot
        await user.press("ctrl+y")
        await user.see("Copied")
        assert user.app.clipboard.startswith("Your tortoise is called **Gus**.")


async def test_words_shown_ahead_give_way_to_the_checked_reply(engine):
    engine.replies += ["Noted.", "Your tortoise is called Sheldon after your uncle."]
    async with launch() as user:
        await user.settle()
        await user.send("My tortoise is called Gus.")
        await user.send("/new")
        await user.send("What is my tortoise called?")
        await user.see("told on")
        assert "Your tortoise is called" not in user.text


async def test_code_is_shown_without_its_fence(engine):
    engine.replies.append("Try this:\n\n```python\nprint(6 * 7)\n```")
    async with launch() as user:
        await user.settle()
        await user.send("Write some Python")
        await user.see("print(6 * 7)")
        assert "```" not in user.text


async def test_recall_shows_why_and_a_citation_opens_its_conversation(engine):
    engine.replies.append("A fine name.")
    async with launch() as user:
        await user.settle()
        await user.send("My tortoise is called Gus.")
        await user.send("/new")
        await user.send("/recall photoelectric effect")
        assert "Nothing found" in user.text
        await user.send("/recall tortoise")
        user.app.screen.query(Citation).first().focus()
        await user.see("keywords 0.30")
        await user.press("enter")
        await user.see("Said on 4 Mar 2025")
        await user.see("A fine name.")


async def test_typed_lines_are_the_users_own_and_a_paste_is_material():
    async with launch() as user:
        await user.settle()
        await user.press("a", "ctrl+j", "b", "space")
        await user.send("one\r\ntwo")
        message = user.app.assistant.memory.browse()[0]
        assert (message.text, message.own_words.strip(), message.origin.via) == ("a\nb one\ntwo", "a\nb", "pasted")


async def test_escape_stops_the_reply_and_gives_back_a_message_that_was_waiting(engine):
    engine.replies.append("One two three four")
    engine.pause_after = 2
    async with launch() as user:
        await user.settle()
        await user.press(*"Name a river", "enter")
        await user.see("One two")
        await user.press("b", "enter", "escape")
        await user.settle()
        assert "Stopped." in user.text
        assert (saved(user), user.draft) == (["Name a river", "One two"], "b")


async def test_keys_typed_straight_after_enter_are_not_lost():
    async with launch() as user:
        await user.settle()
        user.type_ahead("a", "enter", "b", "c")
        await user.see("Noted.")
        await user.settle()
        assert (saved(user)[0], user.draft) == ("a", "bc")


async def test_retry_and_edit(engine):
    engine.replies += ["First.", "Second.", "Third."]
    async with launch() as user:
        await user.settle()
        await user.send("Name a rivr")
        await user.press("ctrl+r")
        await user.settle()
        assert "Second." in user.text
        assert "First." not in user.text
        await user.press("x", "ctrl+l")
        await user.see("Editing")
        await user.press("backspace", "e", "r", "enter")
        await user.settle()
        assert (saved(user), user.draft) == (["Name a river", "Third."], "x")
        assert "rivr" not in user.text


async def test_completion_and_help(snapshot):
    async with launch() as user:
        await user.settle()
        await user.press("/", "r", "e")
        assert user.frame == snapshot(name="completion")
        await user.press("tab")
        await user.send("I am left-handed")
        assert "Remembered: I am left-handed" in user.text
        await user.press("/", "h", "enter")
        await user.see("Esc closes")
        assert user.frame == snapshot(name="help")
        await user.press("escape")
        await user.send("/nonsense")
        assert user.draft == "/nonsense"


async def test_forget_previews_then_clears_the_screen(snapshot):
    async with launch() as user:
        await user.settle()
        await user.send("My PIN is 4471")
        await user.paste("/Forget 4471")
        await user.press("enter")
        await user.see("cannot be undone")
        assert user.frame == snapshot
        await user.press("tab", "enter")
        await user.settle()
        assert "4471" not in user.text
        assert saved(user) == ["Noted."]


async def test_conversations_are_searched_renamed_resumed_and_deleted(snapshot):
    async with launch() as user:
        await user.settle()
        await user.send("About rivers")
        await user.send("/new")
        await user.send("About lakes")
        await user.press("ctrl+o")
        await user.see("About rivers")
        assert user.frame == snapshot
        await user.press("down", "ctrl+r")
        await user.see("Enter saves")
        await user.press(*"Water", "enter")
        await user.see("2  Water")
        await user.press("ctrl+d")
        await user.see("About lakes")
        await user.see("cannot be undone")
        await user.press("tab", "enter")
        await user.see("Erased")
        await user.press(*"zz")
        await user.see("None found")
        await user.press("backspace", "backspace", *"rivers")
        await user.see("2  Water")
        await user.press("enter")
        await user.settle()
        assert "Dormouse · Water" in user.text
        assert saved(user) == ["About rivers", "Noted."]


async def test_a_long_conversation_is_shown_a_page_at_a_time(tmp_path):
    async with launch() as user:
        await user.settle()
        imported(user.app.assistant, write_lines(tmp_path / "t", [line(f"Line {number}.") for number in range(45)]))
        await user.press("ctrl+o")
        await user.see("Line 0.")
        await user.press("enter")
        await user.settle()
        assert "Line 44." in user.text
        await user.press("shift+tab")
        await user.see("Show 5 earlier messages")
        await user.press("enter")
        await user.see("Line 4.")


async def test_a_private_conversation_stores_nothing(home):
    async with launch() as user:
        await user.settle()
        before = contents(home)
        await user.send("/private")
        await user.send("A secret")
        await user.send("/remember this")
        assert "nothing is stored" in user.text
        assert "Noted." in user.text
    assert contents(home) == before


async def test_text_never_becomes_markup_or_an_escape(engine, tmp_path):
    def assert_literal(times):
        assert user.text.count("[/x] [Important] [@click=app.quit]go[/]") >= times
        assert not {"\x1b", "\x07", "\x9b"} & set(user.text)

    engine.replies.append(f"{HOSTILE}\n\n| a |\n|---|\n| {HOSTILE} |")
    async with launch() as user:
        await user.settle()
        imported(user.app.assistant, write_lines(tmp_path / "t", [line(HOSTILE)]))
        await user.send(f"{HOSTILE}. Why is the sky blue?")
        assert_literal(4)
        await user.send("/recall Important")
        assert_literal(6)
        assert user.text.count("<name>") >= 3
        await user.press("ctrl+o")
        await user.see("2025")
        await user.see("01 Mar")
        await user.paste("\x1b[2J")
        assert_literal(2)
        await user.press("ctrl+d")
        await user.see("cannot be undone")
        assert_literal(1)


async def test_a_full_disk_gives_the_message_back(monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with launch() as user:
        await user.settle()
        monkeypatch.setattr(files, "write", full)
        await user.send("Do not lose me")
        await user.see("Could not write to the vault")
        assert (saved(user), user.draft) == ([], "Do not lose me")


async def test_a_key_wakes_it(engine, home):
    (home / "config.toml").write_text("[sleep]\nidle_minutes = 0.02")
    async with launch() as user:
        await user.settle()
        engine.pause_after = 1
        await user.send("I keep hens.")
        await user.see("asleep")
        await user.press("a")
        await user.see("awake")
        assert user.app.assistant.memory.browse(Filter(kind="fact")) == []


async def test_keys_are_remapped_and_the_palette_saves_a_theme(home):
    (home / "config.toml").write_text('[keys]\nsend = "ctrl+s"\nnewline = "enter"\nhelp = "ctrl+n"')
    async with launch() as user:
        await user.settle()
        await user.press("a", "enter", "b", "ctrl+s")
        await user.settle()
        assert saved(user)[0] == "a\nb"
        await user.press("ctrl+n")
        await user.see("Esc closes")
        await user.press("escape", "ctrl+p", *"theme")
        await user.see("Change the colours")
        await user.press("enter")
        await user.see("Search for themes")
        await user.press(*"nord")
        await user.see("  nord")
        await user.press("down", "enter")
        await user.settle()
    assert load_settings().theme == "nord"


async def test_a_crash_shows_no_passphrase_or_memory(monkeypatch, capsys):
    def crash(self, text):
        passphrase = PASSPHRASE
        raise ValueError(text, passphrase)

    async def remember():
        async with launch() as user:
            await user.settle()
            await user.paste("/remember my diagnosis")
            await user.press("enter")
            await user.app._exception_event.wait()

    monkeypatch.setattr("assistant.app.memory.MemoryControls.remember", crash)
    with pytest.raises(Exception, match="Dormouse has a bug"):
        await remember()
    printed = "".join(capsys.readouterr())
    assert "ValueError" in printed
    assert "diagnosis" not in printed
    assert PASSPHRASE not in printed


async def test_a_draft_is_anticipated_as_it_will_be_sent_and_a_command_is_not(vault, engine, monkeypatch):
    drafts, sent, ask = [], [], ChatControls.ask
    monkeypatch.setattr(ChatControls, "anticipate", lambda assistant, draft: drafts.append(draft))
    monkeypatch.setattr(
        ChatControls, "ask", lambda assistant, question: sent.append(question) or ask(assistant, question)
    )
    async with launch() as driver:
        await driver.settle()
        await driver.press("/", "n", "backspace", "backspace", "H", "i")
        await driver.send(":\nsome material\nof two lines")
    assert [draft.text[:3] for draft in drafts] == ["H", "Hi", "Hi:", ""]
    assert [drafts[2]] == sent
