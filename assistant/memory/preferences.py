"""Stores how the user wants to be answered as soon as they say so, so that the very next reply obeys."""

from collections.abc import Sequence

from assistant.language.reader import Classification, Reader
from assistant.language.statements import own_sentences, sort_out
from assistant.language.subjects import Subject
from assistant.memory.facts import ended, is_accounted_for, new_fact
from assistant.memory.store import Memory
from storage.records import ME, Fact, Message

# Chat waits for the reading, so the rest of a long message is left to sleep.
SENTENCES_AT_ONCE = 4


def preference_facts(sentences: Sequence[str], message: Message, reader: Reader) -> list[Fact]:
    """Makes a preference fact of each sentence. The facts keep the user's very words, since they are instructions."""
    return [
        new_fact(sentence, message, Subject(ME), Classification(reader.preference_attribute(sentence), "holds", junk=0))
        for sentence in (() if message.speaker else sentences)
    ]


def note_preferences(message: Message, memory: Memory, reader: Reader) -> list[Fact]:
    """Stores the preferences that `message` states, ends the preferences they replace, and returns the new facts."""
    said = sort_out(own_sentences(message)[:SENTENCES_AT_ONCE], reader, message.acts)
    if not said.preferences:
        return []
    known = memory.all(Fact)
    facts = [fact for fact in preference_facts(said.preferences, message, reader) if not is_accounted_for(fact, known)]
    latest = {fact.attribute: fact for fact in facts}
    outdated = [old for old in known if old.status == "current" and old.attribute in latest and old.at < message.at]
    saved = memory.save_derived(
        [*facts, *(ended(old, latest[old.attribute]) for old in outdated)], [message, *outdated]
    )
    return facts if saved else []
