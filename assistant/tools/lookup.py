"""The tool that searches memory, as a step of a tool request."""

from assistant.base.text import one_line
from assistant.recall.hit import Hit
from assistant.tools.calls import Outcome, Refusal, ToolContext
from storage.records import Fact, Message, Record, place_of

CANDIDATES, SHOWN = 6, 3


def search(context: ToolContext, words: str) -> Outcome:
    """Reports the facts, user's messages and imported notes that best match `words`."""
    if not context.search:
        raise Refusal(context.say("Memory is switched off for this message."))
    # Requests to search are left out, since they would be the best match for the same request.
    askings = {
        context.message.id,
        *(reply.parent for reply in context.memory.all(Message) if reply.calls and reply.sources),
    }

    def was_told(record: Record) -> bool:
        told = isinstance(record, Fact) or (isinstance(record, Message) and record.role == "user")
        told = told or place_of(record) is not None
        return told and record.id not in askings and context.memory.is_live(record)

    query = context.search.query(context.spelt_out(words)[0], context.message.at.date(), ())
    distinct: dict[str, Hit] = {}
    for hit in context.search.find(query, CANDIDATES, accept=was_told):
        distinct.setdefault(one_line(hit.text), hit)
    if not (found := list(distinct.items())[:SHOWN]):
        raise Refusal(context.say("I found nothing in memory for “{}”.", one_line(words, 80)))
    lines = (f"• {context.locale.day(hit.record.at)}: {text}" for text, hit in found)
    return Outcome("\n".join([context.say("From memory:"), *lines]), found[0][0], [hit.record for _, hit in found])
