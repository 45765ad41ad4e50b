"""Brief answers that take several memories, before any sleep: python -m benchmarks.reckon LIFE.toml..."""

import sys
from collections.abc import Iterator
from datetime import datetime

from assistant import Question
from benchmarks import answers
from benchmarks.harness import Life, Verdict, new_assistant, reply_to, report, tell


def verdicts(life: Life) -> Iterator[Verdict]:
    at = datetime.fromisoformat(life["asked_at"]).astimezone()
    with new_assistant() as assistant:
        tell(assistant, life["messages"])
        list(assistant.imports.index())
        for case in life["questions"]:
            reply = reply_to(assistant, Question(case["text"], at=at, save=False, brief=True, greedy=True))
            kind = case["kind"] if case["kind"] in ("simple", "unknown") else "compound"
            yield kind, answers.is_right(case, reply), (case["text"], reply)


if __name__ == "__main__":
    report(verdicts, sys.argv[1:])
