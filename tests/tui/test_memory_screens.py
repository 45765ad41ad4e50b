import re
from contextlib import asynccontextmanager

import pytest

from assistant import LocalAssistant, load_settings
from tests.support import PASSPHRASE, facts, imported, monthly, texts, write_lines
from tests.tui.driver import launch

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("vault", "engine")]
AUNT = "My aunt Philippa lives in Sligo."
SAID = ["I live in Cork.", AUNT, "I moved to Galway.", "I keep [b]hens[/x]."]


@asynccontextmanager
async def after_sleep(tmp_path, said=SAID):
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        lines = [monthly(text, month) for month, text in enumerate(said, 1)]
        imported(assistant, write_lines(tmp_path / "t.jsonl", lines))
        list(assistant.sleep.run())
    async with launch() as user:
        await user.settle()
        yield user


def undated(frame):
    """Without the day on which the test runs."""
    return re.sub(r"\d\d \w{3} (?!2025)\d{4}(, \d\d:\d\d)?", "DD Mon YYYY", frame)


async def test_the_pages(tmp_path, snapshot, eager_summaries):
    async with after_sleep(tmp_path) as user:
        await user.press("ctrl+b")
        for page, sign in {
            "memories": "From  10 Apr 2025",
            "people": "linked to",
            "timeline": "2025-04-13  summary",
            "profile": "From  10 Mar 2025",
            "learnt": "Nothing yet. Rate",
            "journal": "Replaced “I live",
        }.items():
            await user.see(sign)
            assert undated(user.frame) == snapshot(name=page)
            await user.press("right")


async def test_search_edit_pin_mark_wrong_and_forget(tmp_path):
    async with after_sleep(tmp_path) as user:
        assistant = user.app.assistant
        await user.press("ctrl+b")
        await user.see("From  10 Apr")
        await user.press("w")
        await user.see("From  10 Mar")
        await user.press("slash", *"sligo", "enter")
        await user.see("From  10 Feb")
        await user.press("p")
        await user.see("pinned fact")
        await user.press("e")
        await user.see("Edit the fact")
        await user.press("end", "backspace", *" town", "enter")
        await user.see("you said · My aunt Philippa lives in Sligo town")
        assert texts(facts(assistant)) == ["I moved to Galway.", f"{AUNT[:-1]} town"]
        await user.press("f")
        await user.see("cannot be undone")
        await user.press("tab", "enter")
        await user.see("Nothing found")
        assert texts(facts(assistant)) == ["I moved to Galway."]


async def test_a_whole_sleep_is_undone_from_the_journal(tmp_path):
    async with after_sleep(tmp_path) as user:
        await user.paste("/journal")
        await user.press("enter")
        await user.see("Replaced “I live")
        await user.press("u")
        await user.see("Undo all")
        await user.press("tab", "enter")
        await user.see("Undid")
        assert facts(user.app.assistant) == []


async def test_a_doubt_is_asked_on_return(tmp_path):
    async with after_sleep(tmp_path, ["I drive a Skoda.", "I drive a Mazda."]) as user:
        await user.see("Still true")
        await user.press("shift+tab", "enter")
        await user.settle()
        assert texts(facts(user.app.assistant)) == ["I drive a Mazda."]
        assert "Still true" not in user.text


async def test_quitting_offers_to_finish_the_backlog():
    async with launch() as user:
        await user.settle()
        await user.send("I keep hens.")
        assert "to sleep on (when idle)" in user.text
        await user.press("ctrl+q")
        await user.see("Sleep, then quit")
        await user.press("tab", "enter")
        await user.see_it_quit()
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        assert texts(facts(assistant)) == ["I keep hens."]
