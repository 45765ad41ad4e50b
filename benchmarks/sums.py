"""Sums and days that follow from the last few turns: python -m benchmarks.sums CHATS.toml..."""

import re
import sys
from collections.abc import Iterator

from assistant import Question, new_id
from assistant.language.numbers import numbers
from benchmarks.harness import Life, Verdict, new_assistant, reply_to, report


def verdicts(chats: Life) -> Iterator[Verdict]:
    at = chats["at"].astimezone()
    with new_assistant() as assistant:
        for chat in chats["chats"]:
            conversation = new_id()
            for turn in chat["turns"]:
                # Unsaved, the chats of different people cannot answer each other's questions.
                reply = reply_to(assistant, Question(turn["say"], conversation, at, save=False, greedy=True))
                if "expect" in turn:
                    yield "right", _gives(turn["expect"], reply), (turn["say"], turn["expect"], reply)


def _gives(expected: str, reply: str) -> bool:
    """The working below the answer does not count, since it quotes the user."""
    answer = reply.partition("\n\n- ")[0]
    return expected in numbers(answer) if re.fullmatch(r"[\d.]+", expected) else expected in answer


if __name__ == "__main__":
    report(verdicts, sys.argv[1:])
