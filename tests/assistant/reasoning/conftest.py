from datetime import UTC, datetime

import pytest

from assistant import Question
from tests.support import imported, line, write_lines

ASKED_AT = datetime(2025, 7, 1, 9, tzinfo=UTC)


@pytest.fixture(params=["awake", "slept"])
def told(request, assistant, tmp_path):
    """Takes pairs of a day of 2025 and a message. An answer must not depend on whether it has slept on them."""

    def tell(*said):
        lines = [line(text, at=f"2025-{day}T09:{n:02}:00", conversation=day) for n, (day, text) in enumerate(said)]
        imported(assistant, write_lines(tmp_path / "told.jsonl", lines))
        list(assistant.sleep.run() if request.param == "slept" else assistant.imports.index())

    return tell


@pytest.fixture
def ask(assistant, engine):
    """The events of a turn in which the model splits the question into `parts`."""

    def take(question, *parts, **options):
        for prompt in ("amounts", "pair", "change", "event", "events", "halves", "chain"):
            engine.sleep_answers[f"plan {prompt}", question] = "\n".join(parts)
        return list(assistant.chat.ask(Question(question, at=ASKED_AT, **options)))

    return take
