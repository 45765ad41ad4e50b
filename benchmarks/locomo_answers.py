"""Brief answers on LoCoMo, before any sleep: python -m benchmarks.locomo_answers LOCOMO.json"""

import random
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

import Stemmer

from assistant import Question
from benchmarks.harness import import_rows, new_assistant, reply_to
from benchmarks.locomo_data import read_samples

QUESTIONS_EACH = 20
UNCOUNTED = ("a", "an", "and", "the")


def stems(text: str) -> Counter[str]:
    words = re.sub(r"[^\w\s]", "", text.lower()).split()
    return Counter(Stemmer.Stemmer("porter").stemWord(word) for word in words if word not in UNCOUNTED)


def f1(reply: str, answer: str) -> float:
    said, wanted = stems(reply), stems(answer)
    return 2 * (said & wanted).total() / max((said + wanted).total(), 1)


def main() -> None:
    scores, seconds = defaultdict(list), []
    for sample in read_samples(Path(sys.argv[1])):
        with new_assistant() as assistant:
            import_rows(assistant, sample.messages)
            list(assistant.imports.index())
            for case in random.Random(sample.name).sample(sample.cases, QUESTIONS_EACH):
                question = Question(case.question, at=sample.asked_at, save=False, brief=True, greedy=True)
                began = time.perf_counter()
                scores[case.kind].append(f1(reply_to(assistant, question), case.answer))
                seconds.append(time.perf_counter() - began)
    overall = mean(score for some in scores.values() for score in some)
    print(f"F1 {overall:.3f} on {len(seconds)} questions, at a median of {median(seconds):.1f} s each")
    for kind, some in scores.items():
        print(f"   {mean(some):.3f} on {len(some)} about {kind}")


if __name__ == "__main__":
    main()
