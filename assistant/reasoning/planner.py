"""Has the model split a hard question into simple ones. A trained head has already named the operation."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from assistant.inference.prompt import Examples, Prompt
from assistant.language.cues import names
from assistant.language.detection import locale_of
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers
from assistant.language.operations import Operation
from assistant.language.terms import terms
from assistant.language.voice import in_first_person
from assistant.reasoning.options import split_at_joints
from assistant.reasoning.plan import FIRST_ANSWER, MOST_PARTS, Plan
from assistant.reasoning.supervisor import STEM_LETTERS, topic_of
from models.chat_model import ChatModel
from models.lanes import Priority

PLAN_TOKENS = 110
LONGEST_QUESTION = 400


def _prompt(name: str, instructions: str, examples: Examples, least: int, most: int, opening: str = "") -> Prompt:
    grammar = f'root ::= line ("\\n" line){{{least - 1},{most - 1}}}\nline ::= "{opening}" [^\\n?]{{6,160}} "?"'
    return Prompt(f"plan {name}", f"{instructions} Keep my words. Do not answer.", examples, grammar)


AMOUNTS = _prompt(
    "amounts",
    "Write one simple question for each thing that my question names.",
    [
        ("what did the kiln and the glazes come to", "How much did the kiln cost?\nHow much did the glazes cost?"),
        ("How much have I spent on pottery in total this year?", "How much did I spend on pottery this year?"),
        (
            "What is the average height of me, Una and my father?",
            "How tall am I?\nHow tall is Una?\nHow tall is my father?",
        ),
        ("How many km did I paddle on all my canoe trips together?", "How many km did I paddle on a canoe trip?"),
        (
            "How many nights did I stay in Oslo and Bergen altogether?",
            "How many nights did I stay in Oslo?\nHow many nights did I stay in Bergen?",
        ),
    ],
    1,
    MOST_PARTS,
)
PAIR = _prompt(
    "pair",
    "My question compares two amounts. Write one simple question for each amount.",
    [
        ("how much dearer was the oboe than the flute", "How much did the oboe cost?\nHow much did the flute cost?"),
        ("By how many years is my uncle younger than Una?", "How old is my uncle?\nHow old is Una?"),
        (
            "What share of my seedlings survived the frost?",
            "How many seedlings survived the frost?\nHow many seedlings did I have in total?",
        ),
        (
            "How much did I save on the kiln in the sale?",
            "What was the original price of the kiln?\nHow much did I pay for the kiln?",
        ),
        (
            "Which took longer, tiling the porch or painting the shed?",
            "How long did tiling the porch take?\nHow long did painting the shed take?",
        ),
    ],
    2,
    2,
)
CHANGE = _prompt(
    "change",
    "My question is about an amount that changed. First ask for the original amount, then for the new one.",
    [
        (
            "what % off did i get on the kiln",
            "What was the original price of the kiln?\nHow much did I pay for the kiln?",
        ),
        ("By what percentage did my oboe fees rise?", "What were my oboe fees before?\nWhat are my oboe fees now?"),
    ],
    2,
    2,
)
_WHEN = "Write one question that asks when, for each event that my question names."
EVENT = _prompt(
    "event",
    _WHEN,
    [
        ("how many weeks ago did i tile the porch", "When did I tile the porch?"),
        ("How long has it been since I last saw Una?", "When did I last see Una?"),
        ("How many days are left until my oboe exam?", "When is my oboe exam?"),
    ],
    1,
    1,
    "When ",
)
EVENTS = _prompt(
    "events",
    _WHEN,
    [
        ("which did i buy first, the kiln or the oboe", "When did I buy the kiln?\nWhen did I buy the oboe?"),
        (
            "How many days after Una's recital did I order the reeds for her?",
            "When was Una's recital?\nWhen did I order the reeds?",
        ),
        (
            "How long had I been rowing when I won the harbour race?",
            "When did I start rowing?\nWhen did I win the harbour race?",
        ),
        (
            "In what order did I see Oslo, the fjords and Bergen?",
            "When did I see Oslo?\nWhen did I see the fjords?\nWhen did I see Bergen?",
        ),
    ],
    2,
    MOST_PARTS,
    "When ",
)
HALVES = _prompt(
    "halves",
    "My message asks two things. Write each as a question.",
    [
        ("who tunes my piano and what does he charge", "Who tunes my piano?\nWhat does he charge?"),
        ("whats the shed code and when is bin day", "What is the shed code?\nWhen is bin day?"),
        ("Where is my oboe exam, and at what time?", "Where is my oboe exam?\nAt what time is my oboe exam?"),
    ],
    2,
    2,
)
CHAIN = _prompt(
    "chain",
    f"My question describes someone or something. First ask who or what that is. Then ask about {FIRST_ANSWER}.",
    [
        ("Where does the potter who sold me the kiln live?", "Who sold me the kiln?\nWhere does #1 live?"),
        ("when does the shop where i ordered the reeds close", "Where did I order the reeds?\nWhen does #1 close?"),
        ("When do I next ring the man who tunes my piano?", "Who tunes my piano?\nWhen do I next ring #1?"),
        ("whats the number of the woman i get clay from", "Who do I get clay from?\nWhat is the number of #1?"),
    ],
    2,
    2,
)
_PROMPTS: dict[Operation, Prompt] = {
    "total": AMOUNTS,
    "average": AMOUNTS,
    "difference": PAIR,
    "share": PAIR,
    "change": CHANGE,
    "more": PAIR,
    "less": PAIR,
    "since": EVENT,
    "between": EVENTS,
    "first": EVENTS,
    "last": EVENTS,
    "order": EVENTS,
    "chain": CHAIN,
    "both": HALVES,
}


def is_planned(operation: Operation) -> bool:
    return operation in _PROMPTS


def plan_for(
    question: str,
    operation: Operation,
    model: ChatModel,
    stop: Event,
    worked: Sequence[tuple[str, Plan]] = (),
    priority: Priority = Priority.CHAT,
) -> Plan:
    """Returns the model's plan or, if that is unusable, the question cut at its joints.

    `worked` are like questions, each with a plan that is known to be good.
    """
    if same := [plan for asked, plan in worked if terms(asked) == terms(question)]:
        return same[-1]
    if not (prompt := _PROMPTS.get(operation)) or len(question) > LONGEST_QUESTION:
        return Plan(operation, (question,))
    if locale_of(question) == ENGLISH:  # with English examples the model would translate, and lose the user's words
        before = [(asked, "\n".join(plan.parts)) for asked, plan in worked]
        lines = replace(prompt, priority=priority).complete(model, question, PLAN_TOKENS, stop, before)
        parts = tuple(
            dict.fromkeys(
                line
                if "you" in question.lower()
                else in_first_person(line).replace(" are I", " am I").replace(" were I", " was I")
                for line in lines
            )
        )
        if 0 < len(parts) <= MOST_PARTS and _keeps_to(question, parts):
            return Plan(operation, (question,) if prompt == AMOUNTS and _misses_the_set(parts, question) else parts)
    return Plan(operation, (question,) if prompt in (EVENT, CHAIN, CHANGE) else split_at_joints(question, operation))


def _keeps_to(question: str, parts: Sequence[str]) -> bool:
    """Whether the parts add no name, number or subject, as those copied from an example would."""
    asked = {term[:STEM_LETTERS] for term in terms(question)}
    for part in (part.replace(FIRST_ANSWER, "") for part in parts):
        own = {term[:STEM_LETTERS] for term in topic_of(part)}
        named = {term[:STEM_LETTERS] for name in names(part) for term in terms(name)}
        if numbers(part) - numbers(question) or named - asked or len(own - asked) > len(own & asked):
            return False
    return True


def _misses_the_set(parts: Sequence[str], question: str) -> bool:
    """Whether a lone part drops some of the subject, or several differ only by words such as "second" and "third"."""
    if len(parts) == 1:
        return not topic_of(question) <= topic_of(parts[0])
    if question.islower() and topic_of(question).difference(*map(topic_of, parts)):  # a hurried one has no spare word
        return True
    asked = set(terms(question))
    return len({frozenset(asked.intersection(terms(part))) for part in parts}) == 1
