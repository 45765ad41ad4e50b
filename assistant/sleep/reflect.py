"""Keeps the stored insights in step with what the facts show."""

from collections.abc import Sequence
from functools import partial

from assistant.base.clock import now
from assistant.memory.store import Memory
from assistant.sleep.insights import Finding, findings
from assistant.sleep.task import SleepContext, Task
from storage.records import Fact, Insight, Record, digest


def pending(context: SleepContext) -> list[Task]:
    """An insight that the user has ruled on stays as it is. A rejected one is not made again from the same facts."""
    memory = context.memory
    stored, wanted = memory.all(Insight), {insight.id: insight for insight in _shown_by(memory)}
    judged = [_messages_behind(old, memory) for old in stored if old.verdict == "rejected"]
    fresh = [
        insight
        for insight in wanted.values()
        if not (
            memory.get(insight.id)
            or memory.is_banned(insight)
            or any(map(_messages_behind(insight, memory).issuperset, judged))
        )
    ]
    outdated = [old for old in stored if not old.verdict and old.id not in wanted]
    if not (touched := [*fresh, *outdated]):
        return []
    about = list(filter(None, map(memory.get, touched[0].sources))) or outdated
    return [Task(f"reflect {digest(each.id for each in touched)}", about, partial(_reflect, context, fresh, outdated))]


def _messages_behind(insight: Insight, memory: Memory) -> set[str]:
    """A rebuild gives the facts new ids, and the messages keep theirs."""
    sources = filter(None, map(memory.get, insight.sources))
    return {source.sources[0] if isinstance(source, Fact) else source.id for source in sources}


def _shown_by(memory: Memory) -> list[Insight]:
    own = [fact for fact in memory.all(Fact) if not (fact.speaker or fact.hearsay_of) and memory.once_held(fact)]
    current, past = ([fact for fact in own if fact.status == status] for status in ("current", "past"))
    return list(map(_insight_of, findings(current, past, now().date())))


def _insight_of(finding: Finding) -> Insight:
    """A past fact would make an insight lapse at once, so the message behind that fact stands as the source."""
    quoted = (id_ for fact in finding.past for id_ in fact.sources[: fact.wording_sources])
    sources = (*(fact.id for fact in finding.facts), *quoted)
    at = max(fact.at for fact in finding.facts)
    return Insight(id=digest([finding.text, *sources]), text=finding.text, at=at, sources=sources, topic=finding.topic)


def _reflect(context: SleepContext, fresh: Sequence[Insight], outdated: Sequence[Insight]) -> None:
    basis: list[Record] = [*outdated]
    for id_ in dict.fromkeys(id_ for insight in fresh for id_ in insight.sources):
        if not (source := context.memory.get(id_)):
            return
        basis.append(source)
    changes = [context.change("inferred", "Several facts show it.", insight.id) for insight in fresh]
    context.commit([*fresh, *changes], basis, dict.fromkeys(old.id for old in outdated))
