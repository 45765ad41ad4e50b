"""Has the model draw a rule from a failure and try again. The rule is kept as a lesson only if it mends the failure."""

from msgspec.structs import replace

from assistant.base.clock import now
from assistant.inference.prompt import Prompt
from assistant.memory.curation import is_users
from assistant.sleep.practice.practise import tasks_for_outcomes
from assistant.sleep.practice.replay import Replay, advised
from assistant.sleep.practice.rules import GRAMMAR, rule_from, shown
from assistant.sleep.task import SleepContext, Task
from storage.records import Experience, Lesson, Record

RETRIES, LEAST_TO_MERGE = 3, 1.2

PROMPT = Prompt(
    "lesson",
    "Compare the wrong answer with the right one. Write one rule that would have led to the right one.",
    [
        (
            "Task: Convert for the recipe: 2 pints of stock\nWrong: 1.1 litres\nRight: 1100 ml",
            "When converting a liquid for a recipe, give it in ml.",
        ),
        (
            "Task: Which shelf? A biography of a cellist\nWrong: music\nRight: lives\n"
            "This did not help: When a book is about music, think again.",
            "When a book tells of one person's life, answer lives whatever their trade.",
        ),
    ],
    GRAMMAR,
)


def pending(context: SleepContext) -> list[Task]:
    return tasks_for_outcomes(context, "failure", _learn_from) if "lessons" in context.settings.learning.use else []


def _learn_from(context: SleepContext, case: Experience) -> None:
    replay = Replay(context)
    records: list[Record] = [replace(case, digested=True)]
    if not (lesson := _that_mends(context, replay, case)):
        context.commit(records, [case])
        return
    merged = [
        old for old in _alike(context, lesson) if replay.is_verified(lesson, replay.cases_of(old)[:RETRIES], [old])
    ]
    lesson = replace(lesson, sources=tuple(dict.fromkeys([case.id, *(id_ for old in merged for id_ in old.sources)])))
    records += [lesson, context.change("learnt", "It mends a failure.", lesson.id)]
    context.commit(records, [case, *merged], {old.id: lesson.id for old in merged})


def _that_mends(context: SleepContext, replay: Replay, case: Experience) -> Lesson | None:
    guidance = replay.guidance(case)
    # The model is not asked, or a sentence would be lost in its reasoning, or it needs no lesson.
    if guidance.answer or guidance.reasons or replay.solves(case, guidance):
        return None
    account = f"Task: {shown(case.text)}\nWrong: {shown(replay.answer(case, guidance))}\nRight: {shown(case.answer)}"
    tried = [old.text for old in context.memory.all(Lesson) if old.environment == case.environment]
    for _ in range(RETRIES):
        if not (rule := rule_from(PROMPT, account, [case, *guidance.records], context)):
            break
        lesson = Lesson(text=rule, at=now(), sources=(case.id,), environment=case.environment)
        if (
            rule not in tried
            and not context.memory.is_banned(lesson)
            and replay.solves(case, advised(guidance, lesson))
        ):
            return lesson
        account += f"\nThis did not help: {rule}"
    return None


def _alike(context: SleepContext, lesson: Lesson) -> list[Lesson]:
    others = [old for old in context.memory.all(Lesson) if old.environment == lesson.environment and not is_users(old)]
    own, *vectors = context.runtime.embedder.passages([lesson.text, *(old.text for old in others)])
    return [
        old
        for old, vector in zip(others, vectors, strict=True)
        if context.runtime.embedder.closeness(own @ vector) >= LEAST_TO_MERGE
    ]
