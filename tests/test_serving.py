"""The service and the MCP server as processes of their own, with nothing scripted."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from assistant import Opening, is_held, load_settings, lock_vault, service_state
from assistant.base import paths
from tests.support import PASSPHRASE, texts
from tests.test_process import after_main, dormouse
from tui.commands.clients import _opened_by_the_keyring

COMMAND = ["-c", "from tui.commands import main; main()"]
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("store", "vault")]


@contextmanager
def started(*arguments, **variables):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, *COMMAND, *arguments], env=os.environ | variables, text=True, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def mcp_client(**variables):
    return Client(StdioServerParameters(command=sys.executable, args=[*COMMAND, "mcp"], env=os.environ | variables))


def test_the_life_of_the_service():
    with started("serve") as service:
        assert "waits for `dormouse unlock`" in service.stderr.readline()
        dormouse("unlock")
        dormouse("remember", "My tortoise is called Gus.")
        printed = dormouse("recall", "tortoise", program=after_main("print(*sys.modules)"))
        assert "Gus" in printed
        assert not set(printed.split()) & {"numpy", "onnxruntime", "llama_cpp", "lancedb", "assistant.app.core"}
        printed = dormouse("ask", "--brief", "What is my tortoise called?", program=after_main("print(*sys.modules)"))
        assert not set(printed.split()) & {"onnxruntime", "tokenizers", "llama_cpp", "lancedb"}
        service.send_signal(signal.SIGTERM)
        assert service.wait(60) == 0
        assert "Traceback" not in service.stderr.read()
    assert [path.name for path in paths.run_folder().iterdir()] == ["service.lock"]


def test_a_service_that_dies_leaves_a_clear_message_and_a_sound_vault():
    with started("serve", DORMOUSE_PASSPHRASE=PASSPHRASE) as service:
        assert "unlocked" in service.stderr.readline()
        with started("ask", "Write a long story about a lighthouse.", DORMOUSE_PASSPHRASE=PASSPHRASE) as client:
            client.stdin.close()
            client.stdout.read(1)
            service.kill()
            assert client.wait(60) == 1
            assert "stopped in mid-task" in client.stderr.read()
    assert (service_state(), is_held()) == (None, False)
    assert "sound" in dormouse("check")


async def test_mcp_with_the_passphrase_holds_the_vault_and_lets_the_app_in():
    async with mcp_client(DORMOUSE_PASSPHRASE=PASSPHRASE) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == {"recall", "remember", "profile"}
        assert not (await client.call_tool("remember", {"text": "My bike is blue."})).is_error
        with Opening(load_settings()).unlock(PASSPHRASE) as app:
            assert texts(app.memory.browse()) == ["My bike is blue."] * 2
            app.memory.remember("I live in Cork.")
        found = await client.call_tool("recall", {"query": "What colour is my bike?", "limit": 1})
        assert [one["text"] for one in found.structured_content["results"]] == ["My bike is blue."]
        assert "Cork" in (await client.call_tool("profile", {})).content[0].text
    assert not is_held()


async def test_mcp_with_a_token_asks_whoever_holds_the_vault(encoders):
    configuration = json.loads(dormouse("clients", "add", "editor"))["mcpServers"]["dormouse"]
    assert PASSPHRASE not in json.dumps(configuration)

    async def refusal(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        return result.is_error and result.content[0].text

    async with mcp_client(**configuration["env"]) as client:
        assert "not running, or is locked" in await refusal("profile")
        with Opening(load_settings()).unlock(PASSPHRASE) as app:
            assert not await refusal("recall", query="anything")
            assert "read-only" in await refusal("remember", text="I keep hens.")
            app.clients.revoke("editor")
            assert "revoked" in await refusal("profile")


def test_a_batch_ends_at_a_lock():
    with started("serve", DORMOUSE_PASSPHRASE=PASSPHRASE) as service:
        assert "unlocked" in service.stderr.readline()
        with started("recall", "--batch", "--json", DORMOUSE_PASSPHRASE=PASSPHRASE) as batch:
            print('{"text": "hens"}', file=batch.stdin, flush=True)
            assert "results" in batch.stdout.readline()
            dormouse("lock")
            printed, errors = batch.communicate('{"text": "hens"}\n', timeout=60)
        assert (batch.returncode, printed, is_held()) == (1, "", False)
        assert "`dormouse lock` has locked the vault" in errors


async def test_mcp_that_holds_the_vault_is_locked_until_the_user_unlocks(encoders):
    configuration = json.loads(dormouse("clients", "add", "editor"))["mcpServers"]["dormouse"]
    async with mcp_client(**configuration["env"], DORMOUSE_PASSPHRASE=PASSPHRASE) as client:
        assert not (await client.call_tool("profile", {})).is_error
        dormouse("lock")
        assert "is locked" in (await client.call_tool("profile", {})).content[0].text
        with Opening(load_settings()).unlock(PASSPHRASE):
            assert not (await client.call_tool("profile", {})).is_error


def test_mcp_does_not_undo_a_lock_with_the_keyring(monkeypatch, engine):
    monkeypatch.setattr("tui.commands.clients.from_keyring", lambda: PASSPHRASE)
    with _opened_by_the_keyring():
        lock_vault()
    assert _opened_by_the_keyring() is None


def test_ask_says_that_it_waits_for_a_pipe_and_still_takes_late_input():
    with started("ask", "Make a note of this:", DORMOUSE_PASSPHRASE=PASSPHRASE) as command:
        assert "Waiting for standard input" in command.stderr.readline()
        assert "The gate sticks" in command.communicate("The gate sticks", timeout=120)[0]


def test_the_example_of_the_python_api(tmp_path):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/Boiler.md").write_text("The boiler's pressure should be 1.5 bar.")
    variables = os.environ | {"DORMOUSE_PASSPHRASE": PASSPHRASE}
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, env=variables, text=True)
    assert printed.startswith("note: The boiler's pressure should be 1.5 bar.\n")
    assert "From: The spare key is under the blue flowerpot." in printed
