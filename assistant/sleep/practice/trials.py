"""Replays stored cases with and without a piece of advice. The advice is used only while such trials show a gain."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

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
Results = list[tuple[bool, bool]]  # whether each case was solved without the advice, and with it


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
    replay = Replay(context)
    if isinstance(advice, Template) and is_exact(advice):
        results = _of_code(replay, advice)
    else:
        newest = filter(is_checkable, reversed(cases))
        chosen = list(dict.fromkeys([*replay.cases_of(advice)[:OWN_CASES], *newest]))[:REPLAYED]
        results = _of_words(replay, advice, chosen)
    mended, broken = results.count((False, True)), results.count((True, False))
    solved = mended + results.count((True, True))
    mended_alone = results[1::2].count((False, True)) if isinstance(advice, Skill) else 0
    if not is_exact(advice):  # prose is added to the model's prompt, so it must mend something, and break nothing
        passed = (solved if is_users(advice) else mended) > 0 and not broken
    elif results:  # code takes the model's place, so it must be no worse on balance
        passed = mended >= broken and 2 * solved > len(results)
    else:  # a convention that the user has only just changed
        passed = bool(advice.trial and advice.trial.passed)
    trial = Trial(
        now(), context.runtime.model_name, len(cases), len(results), mended - mended_alone, broken, passed, mended_alone
    )
    fails_again = not passed and advice.trial and not advice.trial.passed and advice.trial.model == trial.model
    if fails_again and not (is_users(advice) or is_exact(advice)):
        context.commit([], [advice], {advice.id: None})
    else:
        context.commit([replace(advice, trial=trial)], [advice])


def _of_code(replay: Replay, template: Template) -> Results:
    """Replays cases with and without a template that code carries out."""
    answers = islice(replay.exactly(template), REPLAYED_IF_EXACT)
    return [
        (replay.solves(case, replay.guidance(case, [template])), is_answered_by(case, answer))
        for case, answer in answers
        if answer
    ]


def _of_words(replay: Replay, advice: Advice, cases: Sequence[Experience]) -> Results:
    """Replays cases with and without advice that the model reads.

    A skill also goes to new environments, so for a skill every second case is replayed with no other guidance.
    """
    results = []
    for place, case in enumerate(cases):
        usual = Guidance() if isinstance(advice, Skill) and place % 2 else by_the_model(replay.guidance(case, [advice]))
        results.append((replay.solves(case, usual), replay.solves(case, advised(usual, advice))))
    return results
