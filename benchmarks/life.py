"""Answers before sleep, then facts and answers after it, for invented lives: python -m benchmarks.life LIFE.toml..."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks import answers, facts
from benchmarks.harness import Life, Verdict, new_assistant, read_life, tell


def verdicts(life: Life) -> Iterator[Verdict]:
    with new_assistant() as assistant:
        tell(assistant, life["messages"])
        list(assistant.imports.index())
        yield from ((f"{name} awake", passed, what) for name, passed, what in answers.verdicts(life, assistant))
        list(assistant.sleep.run())
        yield from facts.verdicts(life, assistant)
        yield from answers.verdicts(life, assistant)


def main() -> None:
    outcomes = defaultdict(list)
    for path in map(Path, sys.argv[1:]):
        for name, passed, detail in verdicts(read_life(path)):
            outcomes[name].append(passed)
            if not passed:
                print(f"{path.stem}: not {name}: {detail}", file=sys.stderr)
    for name, passes in outcomes.items():
        print(f"{name:<16} {mean(passes):.2f}  ({sum(passes)} of {len(passes)})")


if __name__ == "__main__":
    main()
