"""Keeps the cases within their budget.

The best-stocked environments lose cases first, so that a new kind of task cannot push out an old kind.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from assistant.learning.cases import by_environment, is_corrected, plain
from assistant.sleep.task import SleepContext, Task
from storage.records import Experience, Lesson, Skill, Template


def pending(context: SleepContext) -> list[Task]:
    cases, budget = context.memory.all(Experience), context.settings.learning.experiences
    if len(cases) <= budget:
        return []
    advice = (*context.memory.all(Template), *context.memory.all(Lesson), *context.memory.all(Skill))
    spare = by_worth(cases, {id_ for each in advice for id_ in each.sources})[budget:]
    return [
        Task(f"thin {spare[0].id}", spare, partial(context.commit, [], spare, dict.fromkeys(case.id for case in spare)))
    ]


def by_worth(cases: Sequence[Experience], relied_on: set[str]) -> list[Experience]:
    """Sorts cases so that those most worth keeping come first.

    The order takes a case from each environment in turn. Within an environment, the cases that advice relies on lead,
    then corrections. After that the different answers take turns, newest case first.
    """
    places: dict[str, int] = {}
    for own in by_environment(reversed(cases)).values():
        seen: Counter[str] = Counter()
        repeats = {}
        for case in own:
            repeats[case.id] = seen[answer := plain(case.answer or "")]
            seen[answer] += 1
        ranked = sorted(
            (case.id not in relied_on, not is_corrected(case), repeats[case.id], age, case.id)
            for age, case in enumerate(own)
        )
        places |= {key[-1]: place for place, key in enumerate(ranked)}
    return sorted(cases, key=lambda case: places[case.id])
