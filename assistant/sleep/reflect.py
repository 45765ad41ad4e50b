"""Infers insights: what several facts on one topic suggest, though nobody said so."""

from collections.abc import Sequence
from functools import partial

from assistant.language.cues import key_terms, names, numbers
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.facts import by_topic
from assistant.sleep.prompt import Prompt
from assistant.sleep.task import SleepContext, Task
from storage.records import ME, Fact, Insight, Record, digest

STEP = "reflect"
LEAST_FACTS, MOST_FACTS = 3, 10
LEAST_ENTAILMENT = 0.7

PROMPT = Prompt(
    STEP,
    "Write up to three short, general sentences about the writer, one on each line. "
    "Each must follow from two or more of the lines given.",
    [
        (
            "I do judo.\nI collect stamps.\nI row on Sundays.\nI bake sourdough.\nI make my own jam.",
            "I do sports.\nI make food at home.",
        ),
        ("I have a canary.\nMy uncle is called Fabian.\nI keep two goats.", "I keep animals."),
    ],
)


def pending(context: SleepContext) -> list[Task]:
    tasks = []
    for topic, facts in by_topic(context.memory).items():
        mine = [fact for fact in facts if fact.subject == ME and fact.stance in ("holds", "began")][-MOST_FACTS:]
        state = digest(fact.id for fact in mine)
        if len(mine) >= LEAST_FACTS and state_of(context.memory, STEP, topic) != state:
            tasks.append(Task(f"{STEP} {topic} {state}", mine, partial(_reflect, context, topic, mine, state)))
    return tasks


def _reflect(context: SleepContext, topic: str, facts: Sequence[Fact], state: str) -> None:
    memory = context.memory
    known = [old for old in memory.all(Insight) if old.verdict or memory.is_live(old)]
    outdated = [old.id for old in memory.all(Insight) if old.topic == topic and old not in known]
    records: list[Record] = [checkpoint(STEP, topic, facts, state)]
    lines = "\n".join(fact.text for fact in facts)
    for guess in PROMPT.complete(context.model_for(facts), lines, 80, context.stop)[:3]:
        support = _support_for(guess, facts, context) if _is_new(guess, [*facts, *known], known, context) else []
        if len({fact.sources[0] for fact in support}) < 2:
            continue
        insight = Insight(text=guess, at=support[-1].at, sources=tuple(fact.id for fact in support), topic=topic)
        if not memory.is_banned(insight):
            known.append(insight)
            records += [insight, context.change("inferred", "Several facts suggest it.", insight.id)]
    context.commit(records, facts, dict.fromkeys(outdated))


def _is_new(guess: str, said: Sequence[Record], inferred: Sequence[Insight], context: SleepContext) -> bool:
    """Whether a guess is a new generalisation.

    It must have no particulars, echo no single fact, and say nothing that an insight covers or the user refused.
    """
    words = key_terms(guess)
    if not guess.startswith("I ") or not words or names(guess) or numbers(guess):
        return False
    if any(words <= key_terms(record.text) for record in said):
        return False
    return all(context.runtime.verifier.entailment(old.text, guess) < LEAST_ENTAILMENT for old in inferred[-20:])


def _support_for(guess: str, facts: Sequence[Fact], context: SleepContext) -> list[Fact]:
    return [fact for fact in facts if context.runtime.verifier.entailment(fact.text, guess) >= LEAST_ENTAILMENT]
