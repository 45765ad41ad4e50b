from datetime import datetime

import pytest

from tests.support import say

WEDNESDAY = datetime(2125, 3, 28, 10, 30).astimezone()


@pytest.fixture
def tell(assistant):
    """Says something in one conversation, on a Wednesday morning far ahead."""
    return lambda text, **options: say(assistant, text, "c", **{"at": WEDNESDAY} | options)


@pytest.fixture
def due(assistant):
    return lambda: {each.text: f"{each.due:%a %d %b %H:%M}" for each in assistant.reminders.upcoming()}
