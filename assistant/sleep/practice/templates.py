"""Turns successes into templates in prose. A new, updated or merged template must solve its stored cases."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.inference.prompt import Prompt
from assistant.learning.cases import is_checkable
from assistant.learning.guide import LEAST_FOR_A_TEMPLATE
from assistant.memory.curation import is_users
from assistant.sleep.practice.practise import tasks_for_outcomes
from assistant.sleep.practice.replay import Replay
from assistant.sleep.practice.rules import GRAMMAR, rule_from, solved
from assistant.sleep.task import SleepContext, Task
from storage.records import Experience, Record, Template, digest

MOST_TEMPLATES, VERIFIED_ON, MOST_SOURCES = 30, 3, 8

PROMPT = Prompt(
    "template",
    "These tasks were done rightly. Write one sentence that says how to do another of their kind.",
    [
        (
            "Task: Label the jar: plum jam, made in June\nAnswer: JAM plum (Jun)\n"
            "Task: Label the jar: beetroot pickle, made in October\nAnswer: PICKLE beetroot (Oct)",
            "When labelling a jar, give its kind in capitals, then what it holds, then the short month in brackets.",
        ),
        (
            "Task: A coach leaves at 9:10 and takes 35 minutes. When does it arrive?\nAnswer: 9:45",
            "When asked for a time of arrival, add the journey to the start and give only the time.",
        ),
    ],
    GRAMMAR,
)


def pending(context: SleepContext) -> list[Task]:
    if "templates" not in context.settings.learning.use:
        return []
    # A template has to mend something to be used.
    failing = {case.environment for case in context.memory.all(Experience) if case.outcome == "failure"}
    tasks = tasks_for_outcomes(context, "success", _learn_from, failing)
    own = [each for each in context.memory.all(Template) if each.method == "prose" and not is_users(each)]
    if len(own) > MOST_TEMPLATES:
        tasks.append(Task(f"merge templates {digest(each.id for each in own)}", own, partial(_merge_two, context, own)))
    return tasks


def _learn_from(context: SleepContext, case: Experience) -> None:
    replay = Replay(context)
    records: list[Record] = [replace(case, digested=True)]
    old = _nearest(context, replay, case)
    guidance = replay.guidance(case)
    if guidance.answer or guidance.reasons or (old and is_users(old)):
        pass
    elif old and replay.is_verified(old, [case], [old]):
        records.append(replace(old, sources=tuple(dict.fromkeys([*old.sources, case.id]))[:MOST_SOURCES]))
    elif old:
        if new := _written_from(context, replay, [case, *replay.cases_of(old)[:VERIFIED_ON]], [old]):
            records.append(replace(new, id=old.id))
    elif new := _written_from(context, replay, _neighbours(context, replay, case), []):
        records += [new, context.change("learnt", "It solves its cases.", new.id)]
    context.commit(records, [case, *filter(None, [old])])


def _merge_two(context: SleepContext, templates: Sequence[Template]) -> None:
    """Merges the two closest templates. If no sentence serves both, drops the template with fewer cases."""
    replay = Replay(context)
    vectors = dict(zip(templates, context.runtime.embedder.passages([each.text for each in templates]), strict=True))
    closest = max(
        combinations(templates, 2),
        key=lambda pair: (pair[0].environment == pair[1].environment, vectors[pair[0]] @ vectors[pair[1]]),
    )
    weaker, stronger = sorted(closest, key=lambda each: len(each.sources))
    cases = [*replay.cases_of(stronger)[:2], *replay.cases_of(weaker)[:2]]
    merged = cases and weaker.environment == stronger.environment and _written_from(context, replay, cases, closest)
    context.commit([replace(merged, id=stronger.id)] if merged else [], closest, {weaker.id: None})


def _written_from(
    context: SleepContext, replay: Replay, cases: Sequence[Experience], old: Sequence[Template]
) -> Template | None:
    if not (rule := rule_from(PROMPT, solved(cases), cases, context)):
        return None
    sources = tuple(dict.fromkeys(case.id for case in cases))
    new = Template(text=rule, at=now(), sources=sources, environment=cases[0].environment)
    return new if not context.memory.is_banned(new) and replay.is_verified(new, cases, old) else None


def _nearest(context: SleepContext, replay: Replay, case: Experience) -> Template | None:
    vector_of = context.memory.vector_of
    closeness = {
        each: max((float(vector_of(own) @ vector_of(case)) for own in replay.cases_of(each)), default=0)
        for each in context.memory.all(Template)
        if each.method == "prose" and each.environment == case.environment
    }
    near = (each for each in closeness if context.runtime.embedder.closeness(closeness[each]) >= LEAST_FOR_A_TEMPLATE)
    return max(near, key=closeness.__getitem__, default=None)


def _neighbours(context: SleepContext, replay: Replay, case: Experience) -> list[Experience]:
    environment = replay.environment(case.environment)
    ranked = environment.without(case).nearest(context.memory.vector_of(case)) if environment else []
    near = (other for closeness, other in ranked if closeness >= LEAST_FOR_A_TEMPLATE)
    return [case, *(other for other in near if other.outcome == "success" and is_checkable(other))][:VERIFIED_ON]
