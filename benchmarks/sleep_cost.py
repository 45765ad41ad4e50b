"""What sleep costs, and whether a new day costs more in a vault ten times the size: python -m benchmarks.sleep_cost"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from assistant import Assistant, SleepReport
from assistant.inference.prompt import Prompt
from benchmarks.harness import LIVES, new_assistant, read_life, tell
from models.encoders import Verifier

LIFE = read_life(LIVES / "caterer.toml")["messages"]
WARM_UP_DAY = ["Ruben fixed the tap today.", "I have started swimming.", "My knee is sore.", "I like figs."]
NEW_DAY = [
    "Morning!",
    "I signed up for a ceramics course, it starts next Monday.",
    "My niece Alba is coming to stay for a week and she is vegetarian.",
    "What is a good vegetarian lasagne?",
    "I have been diagnosed with an iron deficiency.",
    "I bought a second-hand piano yesterday.",
    "Thanks, that is all for today.",
]
_answers: dict[object, Any] = {}


@contextmanager
def reusing_answers() -> Iterator[None]:
    """Decoding is greedy, so a repeated question has the same answer. This makes the large vault affordable."""

    def remembering(method: Callable[..., Any], text_at: slice) -> Callable[..., Any]:
        def call(owner: Any, *arguments: Any, **options: Any) -> Any:
            key = (method, getattr(owner, "name", ""), arguments[text_at], repr(options))
            if key not in _answers:
                _answers[key] = method(owner, *arguments, **options)
            return _answers[key]

        return call

    with (
        patch.object(Prompt, "complete", remembering(Prompt.complete, slice(1, 2))),
        patch.object(Verifier, "entailment", remembering(Verifier.entailment, slice(2))),
    ):
        yield


def slept(assistant: Assistant) -> SleepReport:
    *_, report = assistant.sleep.run()
    assert isinstance(report, SleepReport)
    return report


def sleep_on_a_day(assistant: Assistant, day: str, texts: Sequence[str]) -> SleepReport:
    tell(assistant, [(f"{day}T09:{minute:02}:00", "user", text) for minute, text in enumerate(texts)])
    return slept(assistant)


def main() -> None:
    seconds = {}
    for copies in (1, 10):
        with new_assistant() as assistant:
            for copy in range(copies):
                tell(assistant, [(f"{int(at[:4]) - 2 * copy}{at[4:]}", *rest) for at, *rest in LIFE])
            with reusing_answers():
                first = slept(assistant)
            if copies == 1:
                print(
                    f"First sleep: {100 * first.seconds / len(LIFE):.0f} s for each 100 messages", first.seconds_by_step
                )
            sleep_on_a_day(assistant, "2026-03-01", WARM_UP_DAY)
            size = Counter(record.kind for record in assistant.memory.export())
            report = sleep_on_a_day(assistant, "2026-03-02", NEW_DAY)
            seconds[copies] = report.seconds
            print(f"A new day: {report.seconds} s in a vault of {dict(size)}", report.seconds_by_step)
    print(f"Ten times the vault: {seconds[10] / seconds[1]:.2f} times the cost")


if __name__ == "__main__":
    main()
