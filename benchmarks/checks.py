"""How many wrong replies the check stops, and how many right ones it lets through: python -m benchmarks.checks"""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from assistant import Message, load_settings
from assistant.answers.evidence import Evidence
from assistant.answers.excerpts import Excerpt
from assistant.inference.runtime import Runtime
from assistant.recall.query import understand
from benchmarks.harness import Life, Verdict, report

SAID_AT = datetime(2026, 3, 10, 9, tzinfo=UTC)


def verdicts(runtime: Runtime, file: Life) -> Iterator[Verdict]:
    for case in file["cases"]:
        question, notes = case["question"], case["notes"]
        seen = zip(
            notes, runtime.reranker.scores(question, notes).tolist(), runtime.finder.find(question, notes), strict=True
        )
        excerpts = [
            Excerpt(Message(text=note, at=SAID_AT, conversation="", role="user"), note, relevance=score, finding=found)
            for note, score, found in seen
        ]
        evidence = Evidence(understand(question, SAID_AT.date(), runtime), excerpts, "", runtime.verifier)
        language = "English" if case["language"] == "en" else "other"
        for reply in case["right"]:
            yield f"passed, {language}", bool(evidence.borne_out(reply)), (question, notes, reply)
        for reply in case["wrong"]:
            yield f"stopped, {language}", not evidence.borne_out(reply), (question, notes, reply)


if __name__ == "__main__":
    report(partial(verdicts, Runtime(load_settings())), [str(Path(__file__).with_suffix(".toml"))])
