"""Builds the tree of summaries: conversations under months under years, and topics over facts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from assistant.base.text import one_line
from assistant.language.sentences import sentences
from assistant.language.statements import own_sentences, sort_out
from assistant.memory.checkpoints import checkpoint, state_of
from assistant.memory.conversations import by_conversation
from assistant.memory.facts import REMEMBERED, by_topic
from assistant.sleep.digests import SOURCE_CHARACTERS, digest_of
from assistant.sleep.task import SleepContext, Task
from storage.records import Message, Record, Summary, digest

STEP = "summarise"
LINE_CHARACTERS = 400
SENTENCES_OF_A_MESSAGE = 12
FACTS_OF_A_TOPIC = 60
Level = Literal["conversation", "month", "year", "topic"]


def pending_conversations(context: SleepContext) -> list[Task]:
    """Returns a task for each conversation whose summary is missing or out of date, newest first.

    A long conversation is summarised in parts, and only the part that grew is done again.
    """
    conversations = by_conversation(context.memory)
    conversations.pop(REMEMBERED, None)
    tasks = [
        task
        for name, messages in conversations.items()
        for number, part in enumerate(_parts(messages))
        for task in _node(context, "conversation", name, part, partial(_said_in, part, context), number)
    ]
    return sorted(tasks, key=lambda task: task.about[-1].at, reverse=True)


def pending_periods(context: SleepContext) -> list[Task]:
    return _periods(context, "month", "conversation", "%Y-%m") or _periods(context, "year", "month", "%Y")


def pending_topics(context: SleepContext) -> list[Task]:
    return [
        task
        for topic, facts in by_topic(context.memory).items()
        if len(newest := facts[-FACTS_OF_A_TOPIC:]) > 1
        for task in _node(context, "topic", topic, newest, partial(_sentences_of, newest))
    ]


def _periods(context: SleepContext, level: Level, below: Level, pattern: str) -> list[Task]:
    children: defaultdict[str, list[Summary]] = defaultdict(list)
    for summary in reversed(context.memory.live(Summary)):
        if summary.level == below:
            children[summary.at.strftime(pattern)].insert(0, summary)
    return [
        task
        for period, own in children.items()
        for task in _node(context, level, period, own, partial(_sentences_of, own))
    ]


def _node(
    context: SleepContext,
    level: Level,
    scope: str,
    sources: Sequence[Record],
    lines: Callable[[], list[str]],
    part: int = 0,
) -> Iterator[Task]:
    """Yields the task that writes one summary of the tree, unless the summary was written from these very sources."""
    key, state = digest([level, scope, str(part)]), digest(f"{source.id} {source.text}" for source in sources)

    def write() -> None:
        mark = checkpoint(STEP, key, sources, state)
        text, extractive = digest_of(lines(), sources, context)
        summary = Summary(
            id=key, text=text, at=sources[-1].at, sources=mark.sources, level=level, scope=scope, extractive=extractive
        )
        if text and not context.memory.is_banned(summary):
            context.commit([summary, mark], sources)
        else:
            context.commit([mark], sources, {key: None} if context.memory.get(key) else None)

    if state_of(context.memory, STEP, key) != state:
        yield Task(f"{STEP} {key} {state}", sources, write)


def _parts(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """Splits the user's messages into parts that each fit one summary.

    Replies are left out, since nothing vouches for what a model said.
    """
    part: list[Message] = []
    characters = 0
    for message in messages:
        if message.role == "user":
            length = min(len(message.text), LINE_CHARACTERS)
            if characters + length > SOURCE_CHARACTERS:
                yield part
                part, characters = [], 0
            part.append(message)
            characters += length
    if part:
        yield part


def _said_in(part: Sequence[Message], context: SleepContext) -> list[str]:
    """Returns the statements in these messages or, if there are none, the questions that were asked."""
    own = [(message, own_sentences(message)[:SENTENCES_OF_A_MESSAGE]) for message in part]
    lines = [
        _line(message, line) for message, said in own for line in sort_out(said, context.runtime.reader).statements
    ]
    asked = [_line(message, f"I asked: {said[0]}") for message, said in own if said and said[0].endswith("?")]
    return lines or asked


def _line(message: Message, text: str) -> str:
    return one_line(f"{message.speaker}: {text}" if message.speaker else text, LINE_CHARACTERS)


def _sentences_of(records: Sequence[Record]) -> list[str]:
    return [sentence for record in records for sentence in sentences(record.text)]
