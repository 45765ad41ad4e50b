"""What an adapter adds on one conversation: python -m benchmarks.training LOCOMO.json MINUTES [NUMBER]"""

import random
import sys
import time
from pathlib import Path
from statistics import mean

from assistant import Assistant, Question, TrainReport
from assistant.training.gate import noise_in
from benchmarks.harness import import_rows, new_assistant, reply_to
from benchmarks.locomo_answers import f1
from benchmarks.locomo_data import Sample, read_samples

QUESTIONS = 150


def scores(assistant: Assistant, sample: Sample, label: str, *, use_memory: bool = True) -> list[float]:
    marks = []
    for case in random.Random(sample.name).sample(sample.cases, min(QUESTIONS, len(sample.cases))):
        question = Question(
            case.question, at=sample.asked_at, save=False, brief=True, greedy=True, use_memory=use_memory
        )
        marks.append(f1(reply_to(assistant, question), case.answer))
    print(f"{label}: F1 {mean(marks):.3f} on {len(marks)} questions", flush=True)
    return marks


def main() -> None:
    path, minutes, number = (*sys.argv[1:], "0")[:3]
    sample = list(read_samples(Path(path)))[int(number)]
    with new_assistant() as assistant:
        import_rows(assistant, sample.messages)
        list(assistant.imports.index())
        scores(assistant, sample, "Neither", use_memory=False)
        before, began = scores(assistant, sample, "Retrieval alone"), time.monotonic()
        [report] = (event for event in assistant.training.train(float(minutes)) if isinstance(event, TrainReport))
        print(f"After {(time.monotonic() - began) / 60:.0f} minutes: {report.outcome}", flush=True)
        after = scores(assistant, sample, "Both")
        print(f"Gain {mean(after) - mean(before):.3f}, noise {noise_in(before, after):.3f}", flush=True)
        scores(assistant, sample, "Adapter alone", use_memory=False)
        print(*(line.change.text for night in assistant.sleep.journal() for line in night.lines), sep="\n")


if __name__ == "__main__":
    main()
