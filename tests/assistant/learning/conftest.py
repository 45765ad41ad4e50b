import json

import pytest


@pytest.fixture
def teach(assistant):
    def run(environment, answers):
        rows = ({"environment": environment, "task": task, "answer": answer} for task, answer in answers.items())
        return assistant.learning.teach_lines("\n".join(map(json.dumps, rows)))

    return run
