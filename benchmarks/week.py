"""Replies and facts for weeks of casual live chat: python -m benchmarks.week WEEK.toml... [--facts-only]"""

import argparse
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from assistant import Question, new_id
from benchmarks import answers, facts
from benchmarks.harness import Life, Verdict, new_assistant, reply_to, report


def verdicts(week: Life, facts_only: bool) -> Iterator[Verdict]:
    with new_assistant() as assistant:
        conversation = new_id()
        for turn in week["turns"]:
            if "sleep" in turn:
                list(assistant.sleep.run())
                if facts_only:
                    break
                continue
            conversation = conversation if turn.get("follows") else new_id()
            at = datetime.fromisoformat(turn["at"]).astimezone()
            reply = reply_to(assistant, Question(turn["say"], conversation, at, greedy=True))
            if not facts_only and ("expect" in turn or "unknown" in turn):
                yield "replies", answers.is_right(turn, reply), (turn["say"], reply)
        yield from facts.verdicts(week, assistant)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weeks", nargs="+")
    parser.add_argument("--facts-only", action="store_true", help="stop after the first sleep")
    given = parser.parse_args()
    report(partial(verdicts, facts_only=given.facts_only), given.weeks)


if __name__ == "__main__":
    main()
