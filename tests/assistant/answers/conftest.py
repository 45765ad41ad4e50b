from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from assistant import Question
from tests.support import imported, monthly, write_lines

DECEMBER = datetime(2025, 12, 20, 9, tzinfo=UTC)


@pytest.fixture(params=["awake", "slept"])
def told(request, assistant, tmp_path):
    """Messages said a month apart from January 2025. An answer must not depend on whether it has slept on them."""

    def tell(*said):
        lines = [monthly(each, month) if isinstance(each, str) else each for month, each in enumerate(said, 1)]
        imported(assistant, write_lines(tmp_path / "told.jsonl", lines))
        list(assistant.sleep.run() if request.param == "slept" else assistant.imports.index())

    return tell


@pytest.fixture
def turn(assistant, engine):
    """The events of one turn, in which the model writes `draft`. Turns are a minute apart."""
    minutes = count()

    def take(text, draft="Noted.", conversation=None, **options):
        engine.replies.clear()
        engine.replies.append(draft)
        options.setdefault("at", DECEMBER + timedelta(minutes=next(minutes)))
        return list(assistant.chat.ask(Question(text, conversation, **options)))

    return take
