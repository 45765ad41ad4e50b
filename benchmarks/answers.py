"""Whether the questions about an invented life are answered rightly, and those without an answer not at all."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from assistant import Assistant, Question, new_id
from benchmarks.harness import Life, Verdict, reply_to

ADMITS = r"(n't|\bnot|\bnever) (\w+ ){0,2}(remember|know|sure|told|mention|have (any |that |this )?information)"


def verdicts(life: Life, assistant: Assistant) -> Iterator[Verdict]:
    at = datetime.fromisoformat(life["asked_at"]).astimezone()

    def answer(text: str, conversation: str) -> str:
        return reply_to(assistant, Question(text, conversation, at, save=False, greedy=True))

    for case in life["questions"]:
        conversation = new_id()
        if "after" in case:
            answer(case["after"], conversation)
        reply = answer(case["text"], conversation)
        yield "abstained" if case.get("unknown") else "answered", is_right(case, reply), (case["text"], reply)


def is_right(case: Mapping[str, Any], reply: str) -> bool:
    reply = reply.replace("’", "'").replace("*", "")
    right = _says(ADMITS if case.get("unknown") else case["expect"], reply)
    return right and not (_says(case.get("reject", "(?!)"), reply) or ("unknown" not in case and _says(ADMITS, reply)))


def _says(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE | re.DOTALL))
