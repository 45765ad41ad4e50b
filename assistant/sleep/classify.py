"""Works out the attribute of each fact that the user stated outright, since those are stored without a model."""

from msgspec.structs import replace

from assistant.language.statements import LEAST_PREFERENCE
from assistant.language.subjects import subject_of
from assistant.sleep.claims import subject_by_name
from assistant.sleep.task import SleepContext, Task, tasks_for_facts
from storage.records import Fact

READ_CHARACTERS = 500


def pending(context: SleepContext) -> list[Task]:
    return tasks_for_facts(context, "unread", _classify)


def _classify(context: SleepContext, fact: Fact) -> None:
    reader, text = context.runtime.reader, fact.text[0].upper() + fact.text[1:READ_CHARACTERS]
    reading = reader.read(text)
    read = replace(fact, attribute=reading.attribute, stance=reading.stance, stage="new")
    if reader.kinds(text)["preference"] >= LEAST_PREFERENCE:
        read = replace(read, attribute=reader.preference_attribute(text), stance="holds")
    elif not subject_of(text):
        subject = subject_by_name(text, fact, context)
        read = replace(read, subject=subject.about, about=subject.about)
    context.commit([read], [fact])
