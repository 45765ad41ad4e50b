"""The model's part in learning facts: splitting a sentence into simple claims, and saying whom a claim is about."""

from assistant.language.subjects import AGENT, NOT_BEFORE_A_SUBJECT, Subject
from assistant.sleep.prompt import Prompt, tidied
from assistant.sleep.task import SleepContext
from storage.records import ME, Record

SPLIT = Prompt(
    "split",
    "Rewrite what the writer says about their own life and the people in it as short, simple sentences, "
    "one fact on each line. Use the writer's own words and language. Leave out questions. Add nothing.",
    [
        (
            "tobiah here, i work as a tutor at eastgate college and we rent a house in cork with our son luc",
            "My name is Tobiah.\nI work as a tutor.\nI work at Eastgate College.\nWe rent a house in Cork.\n"
            "Our son is called Luc.",
        ),
        (
            "Can you plan a walk for my uncle Fabian, he's a diabetic with a bad knee?",
            "My uncle Fabian is a diabetic.\nMy uncle Fabian has a bad knee.",
        ),
        ("finally quit the choir on monday, doing judo now", "I quit the choir on Monday.\nI do judo now."),
        ("Mi hermana Lucía trabaja en un banco.", "Mi hermana Lucía trabaja en un banco."),
        ("might get a canary someday tbh, never had a bird", "I might get a canary someday.\nI have never had a bird."),
        (
            "Odile passed her nursing exam last week and she is delighted to be joining St Brendan's",
            "Odile passed her nursing exam last week.\nOdile is joining St Brendan's.",
        ),
    ],
)
NAME = Prompt(
    "name",
    'Copy the first name of a person from each sentence, or write "none" if there is no such name.',
    [
        ("Odile passed her exam.", "Odile"),
        ("Mondays are choir practice.", "none"),
        ("Mi hermana Lucía trabaja en un banco.", "Lucía"),
        ("Physio starts in Cork.", "none"),
        ("Will lives in Cobh.", "Will"),
        ("Vivo a Trieste.", "none"),
    ],
)
# How many words into a sentence its subject's name can stand.
SUBJECT_WORDS = 4


def split(sentence: str, source: Record, context: SleepContext) -> list[str]:
    """Has the model rewrite a sentence as simple claims, and returns them unverified."""
    model = context.model_for([source])
    lines = SPLIT.complete(model, sentence, 3 * model.count(sentence) + 40, context.stop)
    return list(dict.fromkeys(tidied(line, sentence) for line in lines))


def subject_by_name(claim: str, source: Record, context: SleepContext) -> Subject:
    """Finds the subject of a claim whose grammar does not show one.

    The subject is the writer, unless the claim opens with somebody's name.
    """
    model = context.model_for([source])
    # A word that the model has no single token for is rarely a common noun.
    if model.counts_exactly and (agent := AGENT.match(claim)) and model.count(f" {agent[1].lower()}") > 1:
        return Subject(agent[1])
    name = "".join(NAME.complete(model, claim, 12, context.stop)[:1]).strip('."')
    before, found, _ = " ".join(claim.split()[:SUBJECT_WORDS]).partition(name or "\n")
    is_subject = found[:1].isupper() and not NOT_BEFORE_A_SUBJECT.search(before) and " and I " not in claim
    return Subject(name if is_subject else ME)
