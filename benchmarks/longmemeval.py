"""Brief answers on LongMemEval: python -m benchmarks.longmemeval FILE.json [--pools N] [--recipe] [--sleep]"""

import argparse
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from llama_cpp import Llama

from assistant import Assistant, Message, Question, load_settings
from assistant.chat.prompt import BRIEF, INSTRUCTIONS
from assistant.chat.writer import BRIEF_TOKENS
from assistant.inference.runtime import Runtime
from assistant.memory.store import Memory
from benchmarks.harness import import_rows, new_assistant, opened_search, reply_to
from benchmarks.longmemeval_data import Case, admits, is_right, read_pools
from benchmarks.speed import bare

COLUMNS = ("Right", "Simple", "Compound", "Never wrong", "Simple, s", "Compound, s")


class Outcome(NamedTuple):
    is_compound: bool
    is_right: bool
    admits: bool
    seconds: float


def outcomes(name: str, cases: Iterable[Case], answer: Callable[[Case], str]) -> Iterator[Outcome]:
    """Prints each miss as it comes."""
    for case in cases:
        began = time.perf_counter()
        reply = answer(case)
        seconds = time.perf_counter() - began
        if not (right := is_right(case, reply)):
            print(f"{name}: not right: {(case.question, case.references, reply)}", file=sys.stderr)
        yield Outcome(case.is_compound, right, admits(reply), seconds)


def dormouse_reply(assistant: Assistant, case: Case) -> str:
    return reply_to(assistant, Question(case.question, at=case.asked_at, save=False, brief=True, greedy=True))


def recipe_outcomes(cases: Iterable[Case]) -> list[Outcome]:
    """The one-off recipe of the speed benchmark, on the vault at hand. It is also told the date, as Dormouse is."""
    model, runtime = bare.loaded_model(), Runtime(load_settings())
    try:
        runtime.embedder.load()
        with opened_search(runtime) as search:
            search.memory.load_index()
            return list(outcomes("Recipe", cases, partial(_recipe_reply, model, runtime, search.memory)))
    finally:
        model.close()
        runtime.close()


def _recipe_reply(model: Llama, runtime: Runtime, memory: Memory, case: Case) -> str:
    memories = _nearest(runtime, memory, case.question)
    system = "\n".join([INSTRUCTIONS, f"Today is {case.asked_at:%Y-%m-%d}.", "Memories:", *memories])
    messages: Any = [{"role": "system", "content": system}, {"role": "user", "content": f"{case.question}\n\n{BRIEF}"}]
    completion: Any = model.create_chat_completion(messages, max_tokens=BRIEF_TOKENS, temperature=0)
    return completion["choices"][0]["message"]["content"] or ""


def _nearest(runtime: Runtime, memory: Memory, question: str) -> list[str]:
    """The nearest messages, each cut to its nearest passage, since ten whole replies would overflow the context."""
    vector = runtime.embedder.query(question)
    lines: dict[str, str] = {}
    with memory.index() as index:
        for row in (-index.vectors.similarities(vector, len(index.passages))).argsort():
            if isinstance(said := index.record_at(row), Message):  # the recipe has nothing that sleep made
                lines.setdefault(said.id, f"- {said.at:%Y-%m-%d}: {index.text_at(row).strip()}")
            if len(lines) == bare.MEMORIES:
                break
    return list(lines.values())


def _share(passes: Sequence[bool]) -> float:
    return mean(passes) if passes else math.nan


def _seconds(some: Sequence[Outcome]) -> float:
    return median(one.seconds for one in some) if some else math.nan


def _split(every: Sequence[Outcome]) -> tuple[list[Outcome], list[Outcome]]:
    return [one for one in every if not one.is_compound], [one for one in every if one.is_compound]


def _row(name: str, every: Sequence[Outcome]) -> str:
    right = (_share([one.is_right for one in some]) for some in (every, *_split(every)))
    never_wrong = _share([one.is_right or one.admits for one in every])
    figures = (*right, never_wrong, *map(_seconds, _split(every)))
    return f"{name:<8}" + "".join(f"{figure:>13.2f}" for figure in figures)


def report(ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> None:
    simple, compound = _split(ours)
    print(f"{len(simple)} simple and {len(compound)} compound questions. Seconds are medians.")
    print(" " * 8 + "".join(f"{column:>13}" for column in COLUMNS))
    print(_row("Dormouse", ours))
    if theirs:
        print(_row("Recipe", theirs))
        print(f"Dormouse's compound seconds against the recipe's seconds: {_seconds(compound) / _seconds(theirs):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE.json")
    parser.add_argument("--pools", type=int, metavar="N", help="stop after N vaults of twenty questions")
    parser.add_argument("--recipe", action="store_true", help="also measure the usual recipe, on the same model")
    parser.add_argument("--sleep", action="store_true", help="sleep on each vault before asking")
    options = parser.parse_args()
    if options.pools is not None and options.pools < 1:
        parser.error("--pools must be at least 1")
    ours: list[Outcome] = []
    theirs: list[Outcome] = []
    for pool in islice(read_pools(options.file), options.pools):
        with new_assistant() as assistant:
            import_rows(assistant, pool.messages)
            list(assistant.imports.index())
            if options.sleep:
                list(assistant.sleep.run())
            ours += outcomes("Dormouse", pool.cases, partial(dormouse_reply, assistant))
            if options.recipe:
                assistant.close()  # frees the vault and the model's memory
                theirs += recipe_outcomes(pool.cases)
    report(ours, theirs)


if __name__ == "__main__":
    main()
