"""Whether the facts that sleep drew from an invented life are true."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from assistant import Assistant, Fact, Message
from benchmarks.harness import Life, Verdict

# A current fact may name what is over, if it says so.
SAYS_IT_IS_OVER = re.compile(
    r"n't|\b(no|not|never|used to|left|quit|sold|stopped|ended|(gave|given) up|former|last day|instead of|hate)\b"
    r"|\b(moved|switched|changed)\b.* from ",
    re.IGNORECASE,
)


def verdicts(life: Life, assistant: Assistant) -> Iterator[Verdict]:
    facts = [record for record in assistant.memory.export() if isinstance(record, Fact)]
    cited = {source for fact in facts for source in fact.sources}

    def fitting(rule: dict[str, Any], *, past_too: bool = False) -> list[Fact]:
        found = [fact for fact in facts if past_too or fact.status == "current"]
        found = [fact for fact in found if re.search(rule["match"], fact.text, re.IGNORECASE)]
        found = [fact for fact in found if not re.search(rule.get("unless", "(?!)"), fact.text, re.IGNORECASE)]
        return [fact for fact in found if "mine" not in rule or rule["mine"] == (fact.subject == "me")]

    yield from (("known", bool(fitting(rule)), rule) for rule in life["known"])
    yield from (("clean", not fitting(rule), rule) for rule in life["never"])
    for message in assistant.memory.export():
        if isinstance(message, Message) and message.ref and "nothing" in life["messages"][int(message.ref)][3:]:
            yield "clean", message.id not in cited, message.text
    for rule in life.get("outdated", ()):
        was_known = rule.get("typo") or fitting({"match": rule["match"]}, past_too=True)
        yield "updated", bool(was_known) and all(SAYS_IT_IS_OVER.search(fact.text) for fact in fitting(rule)), rule
    for rule in life.get("once", ()):
        found = fitting(rule)
        uses = Counter(source for fact in found for source in fact.sources)
        yield "merged", len({fact.text for fact in found}) == len(found) and len(found) in uses.values(), rule
    for rule in life.get("dated", ()):
        yield "dated", any(str(fact.when).startswith(rule["when"]) for fact in fitting(rule, past_too=True)), rule
