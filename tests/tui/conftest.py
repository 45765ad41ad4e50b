from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from assistant import ModelSetup
from tests.support import TEST_MODEL


@pytest.fixture(autouse=True)
def tried_out(store):
    list(ModelSetup().try_out(TEST_MODEL))


@pytest.fixture
def fixed_clock(monkeypatch):
    times = (datetime(2025, 3, 4, 9, tzinfo=UTC) + timedelta(seconds=second) for second in count())
    for module in ("assistant.chat.chat", "assistant.curation"):
        monkeypatch.setattr(f"{module}.now", lambda: next(times))
