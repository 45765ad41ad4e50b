"""Finds the records that repeat something that is to be forgotten, without being derived from it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from assistant.forgetting.request import wording
from assistant.language.terms import terms
from assistant.memory.provenance import Records
from assistant.memory.restatements import is_told
from storage.records import Disclosure, Experience, Fact, Message, Note, Record, Reminder, Title, of_kind

# A word that this many surviving messages use gives nothing away.
COMMON_USES = 3


def echoes(
    records: Records, doomed: set[str], falling: set[str], chosen: Collection[str], kept: Iterable[Fact]
) -> set[str]:
    """Returns the ids of the titles, replies and client queries that met a doomed record and use a telling word of it.

    `falling` are the records that lose their basis with `doomed`. A title meets all of its conversation. A reply's own
    words count as telling only if the reply is among the `chosen`.
    """
    suspects = {record.id: set(terms(record.text)) for record in _exposed(records, doomed, falling)}
    if not suspects:
        return set()
    told = (records[id_] for id_ in doomed | falling if id_ in chosen or _tells(records[id_], id_ in doomed))
    telling = {term for record in told for term in terms(wording(record))}
    telling &= set().union(*suspects.values())
    telling -= {term for fact in kept for term in terms(fact.text)}
    uses: Counter[str] = Counter()
    for message in of_kind(records.values(), Message):
        if telling and message.role == "user" and message.id not in doomed:
            uses.update(used := telling.intersection(terms(message.text)))
            telling -= {term for term in used if uses[term] >= COMMON_USES}
    return {id_ for id_, words in suspects.items() if not telling.isdisjoint(words)}


def _exposed(records: Records, doomed: set[str], falling: set[str]) -> Iterator[Record]:
    """Yields the replies, titles and client queries that may have met a doomed or falling record.

    An imported reply does not say what it saw, so all that came before the reply in its conversation counts.
    """
    seen = doomed | falling
    homes: set[str] = set()
    for message in sorted(of_kind(records.values(), Message), key=lambda message: message.at):
        if message.id in doomed:
            homes.add(message.conversation)
        elif message.role == "assistant" and (
            message.conversation in homes or not seen.isdisjoint((*message.sources, *message.context))
        ):
            seen.add(message.id)
            yield message
    yield from (title for title in of_kind(records.values(), Title) if title.conversation in homes)
    yield from (asked for asked in of_kind(records.values(), Disclosure) if not seen.isdisjoint(asked.sources))


def _tells(record: Record, is_doomed: bool) -> bool:
    """Whether the record's words count as telling.

    A note's or a reminder's always do, since they may hold words that the message only pointed to.
    """
    return isinstance(record, Note | Reminder) or (is_doomed and (is_told(record) or isinstance(record, Experience)))
