"""Answers before sleep, then facts and answers after it, for invented lives: python -m benchmarks.life LIFE.toml..."""

import sys
from collections.abc import Iterator

from benchmarks import answers, facts
from benchmarks.harness import Life, Verdict, new_assistant, report, tell


def verdicts(life: Life) -> Iterator[Verdict]:
    with new_assistant() as assistant:
        tell(assistant, life["messages"])
        list(assistant.imports.index())
        yield from ((f"{name} awake", passed, what) for name, passed, what in answers.verdicts(life, assistant))
        list(assistant.sleep.run())
        yield from facts.verdicts(life, assistant)
        yield from answers.verdicts(life, assistant)


def main() -> None:
    report(verdicts, sys.argv[1:])


if __name__ == "__main__":
    main()
