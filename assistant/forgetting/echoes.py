"""Finds the records that repeat something that is to be forgotten, without being derived from it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from assistant.forgetting.items import is_item
from assistant.forgetting.request import wording
from assistant.forgetting.search import Sought
from assistant.language.repeats import Said
from assistant.language.sentences import sentences
from assistant.language.terms import phrase_finder, terms
from assistant.memory.provenance import Records
from assistant.memory.restatements import is_told
from storage.records import Disclosure, Experience, Message, Note, Record, Reminder, Title, of_kind

# A word that this many surviving messages use gives nothing away.
COMMON_USES = 3


def forgotten_texts(records: Records, doomed: set[str], falling: set[str], shortened: Collection[str]) -> Iterator[str]:
    """Yields the words of the user's that go. `falling` are the records that lose their basis with `doomed`.

    An item's words stand for the request that added the item, whose other words are those of any such request.
    """
    requests = {record.sources[0] for record in records.values() if is_item(record) and record.sources}
    for record in map(records.__getitem__, (doomed | falling) - requests):
        if is_item(record) or record.id in shortened:
            yield record.text
        elif isinstance(record, Note | Reminder) or (
            record.id in doomed and (is_told(record) or isinstance(record, Experience))
        ):
            yield wording(record)


def chosen_texts(named: Iterable[Record], found: Iterable[Record], sought: Sought) -> Iterator[str]:
    """Yields the words of the replies and summaries that the user chose. Of one that a search found, only the point."""
    yield from (wording(record) for record in named if not (is_told(record) or isinstance(record, Note | Reminder)))
    for record in found:
        if not (is_told(record) or isinstance(record, Note | Reminder)):
            to_the_point = [one for one in sentences(record.text) if sought.subject.intersection(terms(one))]
            yield from to_the_point or [wording(record)]


def echoes(
    records: Records, doomed: set[str], falling: set[str], forgotten: Iterable[str], kept: Iterable[Record]
) -> set[str]:
    """Returns the ids of the titles, replies and client queries that met a doomed record and hold `forgotten` words.

    One word is enough in a title, a query, or a reply that answers or cites the record. Words of `kept` are no sign.
    """
    suspects = list(_exposed(records, doomed, falling))
    if not suspects:
        return set()
    texts, gone = list(forgotten), doomed | falling
    words = {record.id: set(terms(_text_and_calls(record))) for record in suspects}
    lost = {term for text in texts for term in terms(text)} & set().union(*words.values())
    lost -= {term for record in kept for term in terms(record.text)}
    telling = _uncommon(lost, records, doomed)
    said, prompts = Said(texts, telling), _prompts(records, gone, suspects, telling)

    def holds_some(record: Record) -> bool:
        if not isinstance(record, Message):
            return not telling.isdisjoint(words[record.id])
        if record.calls and (record.parent in doomed or _reports_on(record, records, gone)):
            return True
        if record.calls and not gone.isdisjoint(record.context) and lost.intersection(terms(" ".join(record.calls))):
            return True  # a memory went into the arguments
        if record.parent in doomed or not gone.isdisjoint(record.sources):
            return not lost.isdisjoint(words[record.id])
        return said.is_repeated_in(record.text, prompts[record.id])

    return {record.id for record in suspects if holds_some(record)}


def _text_and_calls(record: Record) -> str:
    return " ".join([record.text, *getattr(record, "calls", ())])


def _exposed(records: Records, doomed: set[str], falling: set[str]) -> Iterator[Record]:
    """Yields the replies, titles and client queries that may have met a doomed or falling record.

    An imported reply does not say what it saw, so all that came before the reply in its conversation counts.
    """
    seen = doomed | falling
    homes: set[str] = set()
    for message in _in_order(records):
        if message.id in doomed:
            homes.add(message.conversation)
        elif message.role == "assistant" and (
            message.conversation in homes or not seen.isdisjoint((message.parent, *message.sources, *message.context))
        ):
            seen.add(message.id)
            yield message
    yield from (title for title in of_kind(records.values(), Title) if title.conversation in homes)
    yield from (asked for asked in of_kind(records.values(), Disclosure) if not seen.isdisjoint(asked.sources))


def _uncommon(words: set[str], records: Records, doomed: set[str]) -> set[str]:
    left = set(words)
    uses: Counter[str] = Counter()
    for message in of_kind(records.values(), Message):
        if left and message.role == "user" and message.id not in doomed:
            uses.update(used := left.intersection(terms(message.text)))
            left -= {term for term in used if uses[term] >= COMMON_USES}
    return left


def _prompts(records: Records, gone: set[str], suspects: Iterable[Record], telling: set[str]) -> dict[str, set[str]]:
    """Maps each reply to the `telling` terms that the user's surviving messages had brought into its conversation."""
    conversations = {reply.conversation for reply in of_kind(suspects, Message)}
    brought: defaultdict[str, set[str]] = defaultdict(set)
    prompts = {}
    for message in _in_order(records):
        if message.conversation in conversations and message.role == "assistant":
            prompts[message.id] = brought[message.conversation]
        elif message.conversation in conversations and message.id not in gone:
            brought[message.conversation] = brought[message.conversation] | telling.intersection(terms(message.text))
    return prompts


def _reports_on(reply: Message, records: Records, gone: set[str]) -> bool:
    """Whether a tool's reply spells out an item that goes, however common the item's words are."""
    items = filter(is_item, map(records.__getitem__, gone.intersection(reply.context)))
    return any(phrase_finder(item.text)(reply.text) for item in items)


def _in_order(records: Records) -> list[Message]:
    return sorted(of_kind(records.values(), Message), key=lambda message: message.at)
