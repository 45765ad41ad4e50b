import json
import sys
from pathlib import Path

import pytest

from tests.support import objects
from tests.tui.driver import launch

SERVER = str(Path(__file__).parents[1] / "tool_server.py")
EMPTY = json.dumps({"name": "lockers.empty_locker", "arguments": {"number": 7}})
DONE = json.dumps({"name": "reply_to_user", "arguments": {}})


@pytest.fixture
def log(run, vault, tmp_path):
    (path := tmp_path / "log").touch()
    assert "3 tools" in run("tools", "add", "lockers", "--env", f"LOG={path}", "--", sys.executable, SERVER).stderr
    return path


def test_a_server_is_listed_switched_and_removed_and_a_batch_runs_nothing_unasked(run, log, engine):
    engine.replies.append(EMPTY)
    [answer] = objects(run("ask", "--batch", "--json", stdin=json.dumps({"text": "empty locker 7"})))
    assert ("needs your consent" in answer["answer"], log.read_text()) == (True, "")
    run("tools", "switch", "lockers.empty_locker", "off")
    assert run("tools", "list").stdout.count("asks first") == 2
    assert str(log) not in run("tools", "list", "--json").stdout + run("export").stdout
    run("tools", "remove", "lockers")
    assert "no tool server called" in run("tools", "remove", "lockers", status=1).stderr


@pytest.mark.slow
async def test_the_app_asks_and_keys_that_were_typed_ahead_say_no(log, engine):
    async with launch() as user:
        await user.settle()
        for keys, emptied in ((["y", "a", "enter"], ""), (["tab", "enter"], "7\n")):
            engine.replies.clear()
            engine.replies.extend([EMPTY, DONE, "Locker 7 is empty."])
            await user.paste("empty locker 7")
            await user.press("enter")
            await user.see("Run this tool?")
            await user.press(*keys)
            await user.settle()
            assert log.read_text() == emptied
        await user.paste("/tools")
        await user.press("enter")
        await user.see("asks first")
        await user.press("home", "enter")
        await user.see("find_locker                    off")
