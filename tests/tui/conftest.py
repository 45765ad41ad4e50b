import os
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from click.testing import CliRunner

from assistant import ModelSetup
from tests.support import PASSPHRASE, TEST_MODEL
from tui.commands import dormouse


@pytest.fixture(autouse=True)
def tried_out(store):
    list(ModelSetup().try_out(TEST_MODEL))


@pytest.fixture(autouse=True)
def system_clipboard(monkeypatch):
    """In place of the real one, which tests must not touch."""
    copied = [""]
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setattr("pyperclip.copy", copied.append)
    monkeypatch.setattr("pyperclip.paste", lambda: copied[-1])
    return copied


@pytest.fixture
def fixed_clock(monkeypatch):
    times = (datetime(2025, 3, 4, 9, tzinfo=UTC) + timedelta(seconds=second) for second in count())
    for module in ("assistant.chat.turn", "assistant.chat.messages", "assistant.memory.curation"):
        monkeypatch.setattr(f"{module}.now", lambda: next(times))


@pytest.fixture
def run(monkeypatch, engine):
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", PASSPHRASE)

    def invoke(*arguments, stdin="", status=0):
        # The command takes these out of the environment, and the runner puts them back.
        secrets = {name: value for name, value in os.environ.items() if "PASSPHRASE" in name}
        result = CliRunner().invoke(dormouse, arguments, input=stdin, env=secrets, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
