"""LoCoMo (Maharana et al., Snap Research; CC BY-NC 4.0): long conversations between two people, with questions."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from storage.records import Message

# The questions of the fifth category, which is adversarial, have no answer in the conversation.
KINDS = {1: "several facts", 2: "times", 3: "open inferences", 4: "single facts"}


@dataclass(frozen=True)
class Case:
    question: str
    answer: str
    evidence: frozenset[str]  # the refs of the messages that answer it
    kind: str


@dataclass(frozen=True)
class Sample:
    name: str
    messages: list[Message]
    cases: list[Case]

    @property
    def asked_at(self) -> datetime:
        return self.messages[-1].at + timedelta(days=1)


def read_samples(path: Path) -> Iterator[Sample]:
    for sample in json.loads(path.read_text(encoding="utf-8")):
        messages = list(_messages(sample["conversation"]))
        refs = {message.ref for message in messages}
        cases = (
            Case(asked["question"], str(asked["answer"]), _refs_in(asked["evidence"]) & refs, KINDS[asked["category"]])
            for asked in sample["qa"]
            if asked["category"] in KINDS
        )
        yield Sample(sample["sample_id"], messages, [case for case in cases if case.evidence])


def _refs_in(evidence: list[str]) -> frozenset[str]:
    return frozenset(re.findall(r"D\d+:\d+", " ".join(evidence)))


def _messages(talk: dict[str, Any]) -> Iterator[Message]:
    for name in itertools.takewhile(talk.__contains__, (f"session_{number}" for number in itertools.count(1))):
        began = datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y").astimezone()
        for seconds, turn in enumerate(talk[name]):
            caption = turn.get("blip_caption")
            yield Message(
                text=f"{turn['text']} [photo: {caption}]" if caption else turn["text"],
                at=began + timedelta(seconds=seconds),
                conversation=name,
                role="user",
                speaker=turn["speaker"],
                ref=turn["dia_id"],
            )
