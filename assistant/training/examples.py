"""The step of sleep that makes training examples, one source at a time."""

from collections.abc import Sequence
from functools import partial

from assistant.language.terms import terms
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.extraction import EXAMPLES_STEP
from assistant.memory.store import Memory
from assistant.sleep.task import SleepContext, Task
from assistant.tools.registry import is_for_tools
from assistant.training.questions import askings, telling_sentences
from assistant.training.staging import Stage
from storage.records import Example, Experience, Message, Note

# With fewer sources, too little can be held out to tell whether anything was learnt.
FEWEST_SOURCES = 150
SOURCES_IN_SLEEP, MOST_CASES = 300, 100
SHORTEST_SOURCE, LONGEST_CASE = 40, 600
NEAR_DUPLICATE = 0.8

Teachable = Message | Note | Experience


def pending(context: SleepContext, most: int = SOURCES_IN_SLEEP) -> list[Task]:
    """Returns a task for each unprocessed source among the `most` newest messages and notes, and the newest cases."""
    memory = context.memory
    told: list[Teachable] = [
        *(said for said in memory.live(Message) if said.role == "user" and not said.origin.is_hearsay),
        *(note for note in memory.live(Note) if note.place and note.place.own),
    ]
    told = sorted((one for one in told if len(one.text) >= SHORTEST_SOURCE), key=lambda one: one.at, reverse=True)
    cases = [case for case in reversed(memory.all(Experience)) if _answer_of(case)][:MOST_CASES]
    if len(told) + len(cases) < FEWEST_SOURCES:
        return []
    return [
        Task(f"{EXAMPLES_STEP} {source.id}", [source], partial(_make, context, source))
        for source in (*told[:most], *cases)
        if state_of(memory, EXAMPLES_STEP, source.id) is None
    ]


def usable(memory: Memory) -> list[Example]:
    """Returns the stored examples, except any whose source the user has since edited or judged anew."""

    def stands(example: Example) -> bool:
        source = memory.get(example.sources[0])
        return memory.is_live(source) and (not isinstance(source, Experience) or _answer_of(source) == example.answer)

    return list(filter(stands, memory.all(Example)))


def _make(context: SleepContext, source: Teachable) -> None:
    stage, made = Stage(context, source.id), list[Example]()
    known = [
        example
        for example in context.memory.all(Example)
        if example.form != "opened" and example.sources[0] != source.id
    ]
    if isinstance(source, Experience):
        made = list(stage.example_of_a_case(source, _answer_of(source) or ""))
    elif telling_sentences(message := source.as_message() if isinstance(source, Note) else source):
        for asking in askings(message, context):
            if not _is_a_repeat(asking.question, [*known, *made]):
                made += stage.examples_of(asking, message)
    shown = [context.memory.get(id_) for example in made for id_ in example.sources]
    if all(shown):
        context.commit([*made, checkpoint(EXAMPLES_STEP, source.id, [source])], [source, *filter(None, shown)])


def _answer_of(case: Experience) -> str | None:
    """Returns a case's answer, or None if the case is too long or is for tools.

    Tool calls have a prompt of their own, which no adapter reads.
    """
    is_short = len(case.text) + len(case.answer or "") <= LONGEST_CASE
    return case.answer if is_short and case.judge != "tool" and not is_for_tools(case.environment) else None


def _is_a_repeat(question: str, known: Sequence[Example]) -> bool:
    own = {*terms(question), question.split()[0]}
    others = ({*terms(example.text), example.text.split()[0]} for example in known)
    return any(len(own & other) >= NEAR_DUPLICATE * len(own | other) for other in others)
