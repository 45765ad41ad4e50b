"""Facts from the user's own statements. The model splits a sentence into simple ones, and checks decide."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from assistant.memory import Memory
from assistant.sleep.dates import date_of
from assistant.sleep.statements import statements
from assistant.sleep.subjects import subject_of
from assistant.sleep.task import Prompt, Task, Workbench, checkpoint, dealt_with
from assistant.sleep.verify import is_supported
from storage.records import Checkpoint, Fact, Message, Record

STEP = "extract"
MOST_TOKENS = 160

PROMPT = Prompt(
    STEP,
    "Rewrite what the writer says about their own life and the people in it as short, simple sentences, "
    "one fact on each line. Use the writer's own words and language. Add nothing.",
    [
        (
            "Tobiah here, I teach chemistry as a tutor at Eastgate College and we rent a house in Cork.",
            "My name is Tobiah.\nI teach chemistry.\nI am a tutor.\nI work at Eastgate College.\n"
            "We rent a house in Cork.",
        ),
        (
            "can you plan a walk for my uncle Fabian, he has a bad knee",
            "My uncle is called Fabian.\nMy uncle Fabian has a bad knee.",
        ),
        ("finally quit the choir on monday, doing judo now", "I quit the choir on monday.\nI do judo now."),
        ("Mi hermana Lucía trabaja en un banco.", "Mi hermana Lucía trabaja en un banco."),
        ("might get a parrot someday tbh, never had a bird", "I might get a parrot someday.\nI have never had a bird."),
        (
            "Odile passed her driving test and her boyfriend bought a van",
            "Odile passed her driving test.\nOdile's boyfriend bought a van.",
        ),
    ],
)


def pending(memory: Memory) -> list[Task]:
    done = dealt_with(memory, STEP)
    waiting = [message for message in memory.live(Message) if message.role == "user" and message.id not in done]
    return [partial(_extract, message) for message in reversed(waiting)]


def mark_extracted(message: Message) -> Checkpoint:
    return checkpoint(STEP, [message])


def _extract(message: Message, bench: Workbench) -> list[Record]:
    learnt = {fact.text.casefold(): fact for fact in _facts_in(message, bench)}
    known = {(fact.text.casefold(), fact.when): fact for fact in bench.memory.live(Fact)} if learnt else {}
    facts: list[Record] = []
    basis: list[Record] = [message]
    for text, fact in learnt.items():
        if twin := known.get((text, fact.when)):
            basis.append(twin)
            fact = replace(twin, at=max(twin.at, fact.at), sources=tuple(dict.fromkeys((*twin.sources, message.id))))
        facts.append(fact)
    return facts if bench.memory.save_derived([*facts, mark_extracted(message)], basis) else []


def _facts_in(message: Message, bench: Workbench) -> Iterator[Fact]:
    for sentence in statements(message):
        for claim in PROMPT.complete(bench.runtime.engine, sentence, MOST_TOKENS, bench.stop):
            subject = subject_of(claim, sentence, message.speaker)
            if subject and is_supported(claim, sentence, bench.runtime.verifier):
                yield Fact(
                    text=f"{message.speaker}: {claim}" if message.speaker else claim,
                    at=message.at,
                    sources=(message.id,),
                    subject=subject,
                    when=date_of(claim, message.at.date()),
                )
