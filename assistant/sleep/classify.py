"""Works out the attribute of each fact that the user stated outright, since those are stored without a model."""

from functools import partial

from msgspec.structs import replace

from assistant.language.statements import LEAST_PREFERENCE
from assistant.language.subjects import subject_of
from assistant.memory.facts import with_form
from assistant.sleep.claims import claims_in
from assistant.sleep.subjects import subject_in
from assistant.sleep.task import SleepContext, Task, tasks_for_facts
from storage.records import DERIVED, Fact, digest

READ_CHARACTERS = 500


def pending(context: SleepContext) -> list[Task]:
    tasks = tasks_for_facts(context, "unread", _classify)
    stated = (fact for fact in context.memory.all(Fact) if fact.origin != DERIVED and fact.stage != "unread")
    if formless := [fact for fact in stated if fact.form is None]:  # an earlier release has read them
        work = partial(context.commit, list(map(with_form, formless)), formless)
        tasks.append(Task(f"form {digest(fact.id for fact in formless)}", formless[:1], work))
    return tasks


def _classify(context: SleepContext, fact: Fact) -> None:
    reader, text = context.runtime.reader, fact.text[0].upper() + fact.text[1:READ_CHARACTERS]
    reading = reader.read(text)
    read = replace(fact, attribute=reading.attribute, stance=reading.stance, stage="new")
    if reader.kinds(text)["preference"] >= LEAST_PREFERENCE:
        read = replace(read, attribute=reader.preference_attribute(text), stance="holds")
    elif not subject_of(text):
        for claim in claims_in(text, context.model_for([fact]), context.stop)[:1]:
            subject = subject_in(claim._replace(text=text), reader)
            read = replace(read, subject=subject.about, about=subject.about, relation=subject.relation, slot=claim.slot)
    context.commit([with_form(read)], [fact])
