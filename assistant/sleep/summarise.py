"""Summarises conversations, weeks, months, years and topics, each from the facts that were learnt in it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from assistant.base.text import one_line
from assistant.language.attributes import OTHER
from assistant.memory.checkpoints import checkpoint, checkpoint_id, state_of
from assistant.memory.facts import REMEMBERED, by_topic
from assistant.memory.store import Memory
from assistant.sleep.digests import LEAST_LINES, digest_of
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, Message, Record, Summary, SummaryLevel, digest

STEP = "summarise"
LINE_CHARACTERS, LEAST_OF_A_TOPIC, MOST_FACTS = 300, 8, 60
# A long conversation is summarised in parts of so many facts, and only the part that grew is done again.
FACTS_OF_A_PART = 16
PERIODS: dict[SummaryLevel, str] = {"week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}


class Node(NamedTuple):
    """What one summary is written from."""

    level: SummaryLevel
    scope: str
    facts: Sequence[Fact]
    part: int = 0

    @property
    def key(self) -> str:
        """Differs from the id of an earlier release's summary, which had other sources and is not written over."""
        return digest([self.level, self.scope, f"part {self.part}"])


def pending_conversations(context: SleepContext) -> list[Task]:
    """Returns a task for each conversation whose summary is missing or out of date, newest first."""
    memory, grouped = context.memory, defaultdict(list)
    for fact, message in _told(memory):
        grouped[message.conversation].append(fact)
    nodes = [
        Node("conversation", name, facts[start : start + FACTS_OF_A_PART], start // FACTS_OF_A_PART)
        for name, facts in grouped.items()
        for start in range(0, len(facts), FACTS_OF_A_PART)
    ]
    return _tasks(context, nodes, ["conversation"])


def pending_periods(context: SleepContext) -> list[Task]:
    """A month or a year gets no summary of its own while all that it holds lies in one shorter period."""
    grouped: defaultdict[tuple[SummaryLevel, str], list[Fact]] = defaultdict(list)
    for fact, message in _told(context.memory):
        for level, pattern in PERIODS.items():
            grouped[level, message.at.strftime(pattern)].append(fact)
    nodes = {
        tuple(fact.id for fact in facts): Node(level, scope, facts)
        for longest_first in reversed(PERIODS)
        for (level, scope), facts in grouped.items()
        if level == longest_first
    }
    return _tasks(context, list(nodes.values()), list(PERIODS))


def pending_topics(context: SleepContext) -> list[Task]:
    topics = by_topic(context.memory).items()
    nodes = [Node("topic", topic, facts[-MOST_FACTS:]) for topic, facts in topics if len(facts) >= LEAST_OF_A_TOPIC]
    return _tasks(context, nodes, ["topic"])


def _told(memory: Memory) -> Iterator[tuple[Fact, Message]]:
    """Yields what happened, changed or was planned, with the message that first told it, in the order of telling."""
    for fact in sorted(memory.all(Fact), key=lambda fact: fact.since or fact.at):
        message = memory.get(fact.sources[0]) if fact.sources else None
        is_standing = _is_news(fact) and memory.is_live(message) and memory.once_held(fact)
        if isinstance(message, Message) and message.conversation != REMEMBERED and is_standing:
            yield fact, message


def _is_news(fact: Fact) -> bool:
    return fact.form == "event" or fact.stance != "holds" or fact.attribute in (OTHER, "work", "study", "travel")


def _tasks(context: SleepContext, nodes: Sequence[Node], levels: Sequence[SummaryLevel]) -> list[Task]:
    """Returns the tasks that write these summaries, after one that drops any other summary of those levels."""
    memory = context.memory
    wanted = {node.key: node for node in nodes if len(node.facts) >= LEAST_LINES}
    states = {key: digest(f"{fact.id} {fact.text}" for fact in node.facts) for key, node in wanted.items()}
    tasks = [
        Task(f"{STEP} {key} {states[key]}", node.facts, partial(_write, context, node, states[key]))
        for key, node in sorted(wanted.items(), key=lambda pair: pair[1].facts[-1].at, reverse=True)
        if state_of(memory, STEP, key) != states[key]
    ]
    if unwanted := [old for old in memory.all(Summary) if old.level in levels and old.id not in wanted]:
        ids = [id_ for old in unwanted for id_ in (old.id, checkpoint_id(STEP, old.id)) if memory.get(id_)]
        drop = partial(context.commit, [], unwanted, dict.fromkeys(ids))
        tasks.insert(0, Task(f"{STEP} {digest(ids)}", unwanted[:1], drop))
    return tasks


def _write(context: SleepContext, node: Node, state: str) -> None:
    memory = context.memory
    sources: Sequence[Record] = node.facts
    if node.level != "topic":  # what was told in a period stays told, though a fact may since have ended
        ids = dict.fromkeys(id_ for fact in node.facts for id_ in fact.sources[: fact.wording_sources])
        sources = sorted(filter(None, map(memory.get, ids)), key=lambda record: record.at)
    lines = [one_line(fact.text, LINE_CHARACTERS) for fact in node.facts]
    text, mark = digest_of(lines, [*sources, *node.facts], context), checkpoint(STEP, node.key, sources, state)
    summary = Summary(
        id=node.key, text=text, at=sources[-1].at, sources=mark.sources, level=node.level, scope=node.scope
    )
    if text and not memory.is_banned(summary):
        context.commit([summary, mark], [*sources, *node.facts])
    else:
        context.commit([mark], sources, {node.key: None} if memory.get(node.key) else None)
