"""Replays stored cases with and without a piece of advice. The advice is used only while such trials show a gain."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.learning.cases import is_answered_by, is_checkable, is_corrected
from assistant.learning.guidance import Guidance
from assistant.learning.standing import is_exact
from assistant.memory.curation import is_users
from assistant.sleep.practice.replay import Replay, advised, by_the_model
from assistant.sleep.task import SleepContext, Task
from storage.records import Advice, Experience, Lesson, Skill, Template, Trial

REPLAYED, REPLAYED_IF_EXACT, OWN_CASES = 6, 24, 2
GROWTH_FOR_A_RETRIAL = 1.5


class Result(NamedTuple):
    """Whether a case was solved without the advice, and with it."""

    without: bool
    advised: bool
    alone: bool = False  # whether the model was given nothing else, as in a new environment

    @property
    def is_mended(self) -> bool:
        return self.advised and not self.without

    @property
    def is_broken(self) -> bool:
        return self.without and not self.advised


def pending(context: SleepContext) -> list[Task]:
    memory = context.memory
    advice: list[Advice] = [*memory.all(Template), *memory.all(Lesson), *memory.all(Skill)]
    cases = memory.all(Experience) if advice else []
    tasks = []
    for each in advice:
        own = [case for case in cases if _concerns(each, case)]
        if not each.switched_off and _is_due(each.trial, own, context.runtime.model_name):
            key = f"trial {each.id} {each.at} {len(own)}"
            tasks.append(Task(key, [each], partial(_try, context, each, own)))
    return tasks


def _concerns(advice: Advice, case: Experience) -> bool:
    if isinstance(advice, Skill):
        return case.workflow == advice.workflow or case.id in advice.sources
    return case.environment == advice.environment


def _is_due(last: Trial | None, cases: Sequence[Experience], model: str) -> bool:
    if not last or last.model != model or len(cases) > GROWTH_FOR_A_RETRIAL * last.known:
        return True
    return any(is_corrected(case) and last.at < case.at <= now() for case in cases)


def _try(context: SleepContext, advice: Advice, cases: Sequence[Experience]) -> None:
    replay, newest = Replay(context), list(filter(is_checkable, reversed(cases)))
    if isinstance(advice, Template) and is_exact(advice):
        results = _of_code(replay, advice)
    elif isinstance(advice, Template) and advice.method != "prose":
        results = list(_of_a_method(replay, advice, newest[:REPLAYED]))
    else:
        chosen = list(dict.fromkeys([*replay.cases_of(advice)[:OWN_CASES], *newest]))[:REPLAYED]
        results = list(_of_words(replay, advice, chosen))
    mended, broken = [each for each in results if each.is_mended], sum(each.is_broken for each in results)
    alone, passed = sum(each.alone for each in mended), _passes(advice, results)
    trial = Trial(
        now(), context.runtime.model_name, len(cases), len(results), len(mended) - alone, broken, passed, alone
    )
    fails_again = not passed and advice.trial and not advice.trial.passed and advice.trial.model == trial.model
    if fails_again and not (is_users(advice) or is_exact(advice)):
        context.commit([], [advice], {advice.id: None})
    else:
        context.commit([replace(advice, trial=trial)], [advice])


def _passes(advice: Advice, results: Sequence[Result]) -> bool:
    mended, broken = sum(each.is_mended for each in results), sum(each.is_broken for each in results)
    solved = sum(each.advised for each in results)
    if is_exact(advice) and not results:  # a convention that the user has only just changed
        return bool(advice.trial and advice.trial.passed)
    if is_exact(advice):  # code takes the model's place, so it must be no worse on balance
        return mended >= broken and 2 * solved >= len(results)
    if isinstance(advice, Template) and advice.method == "reasoning":  # what it breaks may have been a lucky guess
        return mended > broken
    if isinstance(advice, Template) and advice.method == "latest":  # one case that it mends may be luck
        return mended > 1 or (mended > 0 and solved >= REPLAYED)
    return (solved if is_users(advice) else mended) > 0 and not broken


def _of_code(replay: Replay, template: Template) -> list[Result]:
    """Replays cases with and without a template that code carries out."""
    answers = islice(replay.exactly(template), REPLAYED_IF_EXACT)
    return [
        Result(replay.solves(case, replay.guidance(case, [template])), is_answered_by(case, answer))
        for case, answer in answers
        if answer
    ]


def _of_a_method(replay: Replay, template: Template, newest: Sequence[Experience]) -> Iterator[Result]:
    """Replays cases with and without a template that changes how the model is asked."""
    for case in newest:
        is_solved = replay.solves(case, by_the_model(replay.guidance(case, trying=template)))
        if template.method == "latest" and not is_solved:  # the present convention goes back no further
            return
        yield Result(replay.solves(case, by_the_model(replay.guidance(case, [template]))), is_solved)


def _of_words(replay: Replay, advice: Advice, cases: Sequence[Experience]) -> Iterator[Result]:
    """Replays cases with and without advice that the model reads, until it is plain that the advice fails.

    A skill also goes to new environments, so for a skill every second case is replayed with no other guidance.
    """
    replays = []
    for place, case in enumerate(cases):
        alone = isinstance(advice, Skill) and place % 2 == 1
        usual = Guidance() if alone else by_the_model(replay.guidance(case, [advice]))
        replays.append((replay.solves(case, usual), alone, case, usual))
    may_pass = is_users(advice)
    for without, alone, case, usual in sorted(replays, key=lambda each: each[0]):  # the failures first
        if without and not may_pass:
            return
        yield (result := Result(without, replay.solves(case, advised(usual, advice)), alone))
        if result.is_broken:
            return
        may_pass |= result.is_mended
