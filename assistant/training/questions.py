"""Makes questions that one of the user's sentences answers. The model and the finder must agree on the answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.inference.prompt import Prompt
from assistant.language.cues import NEGATION, key_terms
from assistant.language.questions import form_of, is_open_question, is_question
from assistant.language.statements import own_sentences
from assistant.language.terms import terms
from assistant.language.times.dates import mentions, without_dates
from assistant.language.times.periods import spell_mention
from assistant.language.voice import FIRST_PERSON, POINTER, in_third_person
from assistant.sleep.task import SleepContext
from storage.records import Message

WHAT = Prompt(
    "question",
    "Write one short question that the sentence answers. Leave the answer out of the question.",
    [
        ("Odile: I finally signed up for a welding course, and it's great!", "What course did Odile sign up for?"),
        ("Me: We rent a cottage in Cobh every summer.", "Where do I rent a cottage every summer?"),
        ("Fabian: My neighbour Luc talked me into keeping bees.", "Who got Fabian into keeping bees?"),
        ("Ingrid: I quit the orchestra because the travel wore me out.", "Why did Ingrid leave the orchestra?"),
        ("Me: My daughter has taken up fencing and chess.", "What hobbies does my daughter have?"),
        ("Tobiah: Rowing at dawn makes me feel calm and strong.", "How does rowing make Tobiah feel?"),
        ("Odile: I've had this van for nine years now.", "How long has Odile had the van?"),
        ("Fabian: I baked a plum tart for the school fair.", "What did Fabian make for the school fair?"),
    ],
)
WHEN = Prompt(
    "question of time",
    "Write one short question that asks when it happened.",
    [
        ("Odile: I signed up for a welding course, and it's great!", "When did Odile sign up for a welding course?"),
        ("Me: We got the keys to the cottage.", "When did I get the keys to the cottage?"),
        ("Fabian: I'm going to Ghent for a honey fair.", "When is Fabian going to Ghent?"),
        ("Ingrid: My son broke his wrist, poor thing.", "When did Ingrid's son break his wrist?"),
    ],
)
ANSWER = Prompt(
    "answer",
    "Answer with the whole phrase from the sentence, and nothing else.",
    [
        (
            "Odile: I finally signed up for a welding course, and it's great!\nWhat did Odile sign up for?",
            "a welding course",
        ),
        ("Ingrid: I quit because the travel wore me out.\nWhy did Ingrid quit?", "the travel wore her out"),
        ("Me: We rent a cottage in Cobh every summer.\nWhere do I rent a cottage?", "in Cobh"),
        ("Tobiah: Rowing at dawn makes me feel calm and strong.\nHow does rowing make Tobiah feel?", "calm and strong"),
        ("Fabian: Last week I drove my aunt to the coast.\nWhat did Fabian do for his aunt?", "drove her to the coast"),
    ],
)
SENTENCES_TRIED, LEAST_KEY_TERMS, LONGEST_SENTENCE = 3, 3, 300
QUESTION_TOKENS, MOST_NEW_TERMS, LONGEST_ANSWER = 28, 2, 12
LEAST_CONFIDENCE = 2.0  # on the finder's scale


@dataclass(frozen=True)
class Asking:
    question: str
    answer: str


def telling_sentences(message: Message) -> list[str]:
    """Returns the sentences in which the writer tells of their own life, the most informative first."""
    own = [
        sentence
        for sentence in own_sentences(message)
        if FIRST_PERSON.search(sentence)
        and not is_question(sentence)
        and len(key_terms(sentence)) >= LEAST_KEY_TERMS
        and len(sentence) <= LONGEST_SENTENCE
    ]
    return sorted(own, key=lambda sentence: -len(key_terms(sentence)) / (1 + len(POINTER.findall(sentence))))


def askings(message: Message, context: SleepContext) -> Iterator[Asking]:
    """Yields questions that the message answers, each with its answer."""
    name, said = message.speaker or "Me", message.at.date()
    for number, sentence in enumerate(telling_sentences(message)):
        if mention := next(mentions(sentence, said), None):
            question = _proposed(WHEN, f"{name}: {without_dates(sentence)}", message, context)
            if question and form_of(question) == "date" and not any(mentions(question, said)):
                yield Asking(question, spell_mention(mention, sentence, said))
        question = _proposed(WHAT, f"{name}: {sentence}", message, context) if number < SENTENCES_TRIED else None
        if question and (answer := _agreed(question, sentence, message, context)):
            yield Asking(question, answer)


def _proposed(prompt: Prompt, line: str, message: Message, context: SleepContext) -> str | None:
    question = "".join(prompt.complete(context.model_for([message]), line, QUESTION_TOKENS, context.stop)[:1])
    names_the_writer = message.speaker in question if message.speaker else FIRST_PERSON.search(question)
    told = set(terms(line))
    shared = told.intersection(terms(question)).difference(terms(message.speaker or ""))
    is_of_it = shared and len(key_terms(question) - told) <= MOST_NEW_TERMS
    is_one_question = is_open_question(question) and question.endswith("?") and question.count("?") == 1
    return question if is_one_question and names_the_writer and is_of_it else None


def _agreed(question: str, sentence: str, message: Message, context: SleepContext) -> str | None:
    """Returns the answer on which the model and the finder agree, or None.

    Each errs often, but seldom in the same way. The finder stops at the fewest words, so the model's words are taken.
    """
    passage = in_third_person(sentence, message.speaker) if message.speaker else sentence
    [finding] = context.runtime.finder.find(question, [passage])
    if finding.confidence < LEAST_CONFIDENCE or not _answers(finding.text, question):
        return None
    asked = f"{message.speaker or 'Me'}: {sentence}\n{question}"
    answer = "".join(ANSWER.complete(context.model_for([message]), asked, QUESTION_TOKENS, context.stop)[:1]).rstrip(
        "."
    )
    agree = set(terms(finding.text)) - set(terms(question)) <= set(terms(answer)) <= set(terms(passage))
    denies = NEGATION.search(answer) and not NEGATION.search(sentence)
    return answer if agree and not denies and _answers(answer, question) else None


def _answers(answer: str, question: str) -> bool:
    own = set(terms(answer))
    is_new = len(own - set(terms(question))) > len(own) / 2
    return is_new and len(answer.split()) <= LONGEST_ANSWER and form_of(question) != "date"
