"""The shape of the answer that an English question calls for."""

import re
from typing import Literal

from assistant.language.locale import ENGLISH
from assistant.language.numbers import with_digits
from assistant.language.sentences import sentences

Form = Literal["date", "count", "yes or no", "list", "other"]

_FORMS: dict[Form, str] = {
    "date": r"(?:^|[,.] |\b(?:and|so|me|remember|know) )when"
    r"(?:'?s\b| (?:is|was|are|were|do|does|did|will|has|have|I)\b)"
    r"|\b(?:what|which) (?:date|day(?! of the week)|month|year)\b",
    "count": r"\bhow many\b",
    "yes or no": r"^(?:am|is|are|was|were|do|does|did|has|have|had|would|will|could)\b(?! you\b)(?!.*\bor\b)",
    "list": r"\b(?:list|all (?:of )?(?:my|our|the)|every|names)\b|\b(?:what|who|which) are\b"
    r"|\b(?:what|which)(?: (?!is|was|does|has|did|do)\w+){0,2}? (?:\w+[^suia\W]s|people|children)"
    r" (?:do|does|did|has|have|am|are|were|I)\b",
}
_PATTERNS = {form: re.compile(pattern, re.IGNORECASE) for form, pattern in _FORMS.items()}
_INVERTED = re.compile(r"(?P<verb>\w+) (?P<subject>[Ii]|we|(?:my|our|the) \w+|[A-Z]\w+) (?P<rest>[^?]+)\??")
_ONLY_IN_QUESTIONS = re.compile(r"\b(?:any|ever|still|yet) ")
_OPENS_A_QUESTION = re.compile(
    r"\W*(?:and |so )?(?:(?:what|where|who|why|how|which)s?\b(?! (?:an?|I|we)\b)|whose\b"
    r"|when(?:'?s| is| was| did| do| does)\b"
    r"|(?:is|are|am|was|do|does|did|has|have) (?:I|my|we|our)\b)",
    re.IGNORECASE,
)
_QUESTION_WORD = re.compile(
    r"\b(?P<open>what|where|who|why|how|which|when)s?\b|^(?:is|are|do|does|did|can|was|has)\b", re.IGNORECASE
)
_COUNTED = re.compile(
    r"(?i)\b(?:how many|number of) (.+?)(?: (?:do|did|does|have|has|had|am|is|are|was|were|I|we)\b|\W*$)"
)
_WHEN_WILL = re.compile(r"\b(?:when|wh(?:at|ich) (?:day|date))(?:'?s| is| are| do| does| will)\b", re.IGNORECASE)
_PRICE = re.compile(r"\bhow much (?:is|are|was|were|did)\b|\b(?:cost|price)\b", re.IGNORECASE)
_ASKS_THE_HOUR = re.compile(r"\bwhat time\b(?! of (?:the )?year)", re.IGNORECASE)
_NAMES_AN_HOUR = re.compile(r"\d|noon|night|morning|evening|dawn|dusk|time\b", re.IGNORECASE)
_OFFERS_A_CHOICE = re.compile(r"\bor\b")


def is_question(sentence: str) -> bool:
    """People leave out the question mark."""
    return sentence.endswith(("?", "？")) or bool(_OPENS_A_QUESTION.match(sentence))


def with_question_mark(text: str) -> str:
    """Ends a closing question with its mark, so that the models read it alike whether or not that was typed."""
    is_open = text[-1:].isalnum() and "\n" not in text
    return f"{text}?" if is_open and is_question(sentences(text)[-1]) else text


def has_a_question_word(words: str) -> bool:
    """Whether `words` ask something by themselves, as "in which town" does and "in April" does not."""
    return bool(_QUESTION_WORD.search(words))


def is_open_question(sentence: str) -> bool:
    """Whether it starts with "what", "where" or the like."""
    found = _QUESTION_WORD.match(sentence.lstrip(" \"'“‘(*"))
    return bool(found and found["open"])


def offers_a_choice(question: str) -> bool:
    return bool(_OFFERS_A_CHOICE.search(question))


def form_of(question: str) -> Form:
    return next((form for form, pattern in _PATTERNS.items() if pattern.search(question.strip())), "other")


def as_statement(question: str, affirmed: bool) -> str | None:
    """What a yes or a no to it would say."""
    if form_of(question) != "yes or no" or not (parts := _INVERTED.fullmatch(question.strip())):
        return None
    rest = _ONLY_IN_QUESTIONS.sub("", parts["rest"])
    return f"{parts['subject']} {parts['verb'].lower()} {'' if affirmed else 'not '}{rest}."


def asking_which(question: str) -> str:
    """Asks for the things themselves, so that code can count them."""
    return _PATTERNS["count"].sub("Which", question)


def asks_when_it_will_be(question: str) -> bool:
    """Whether it asks for a day to come, so that a day which has been given up is no answer."""
    return bool(_WHEN_WILL.search(question))


def asks_how_long(question: str) -> bool:
    """Whether it asks for the length of something that is over."""
    return "how long did " in question.lower()


def asks_also_why(question: str) -> bool:
    return bool(re.search(r"\band why\b", question, re.IGNORECASE))


def asks_a_price(question: str) -> bool:
    return bool(_PRICE.search(question))


def may_answer(question: str, words: str) -> bool:
    """Whether `words` are of the kind that is asked for: "Mondays" is no answer to "What time do I swim?"."""
    return not _ASKS_THE_HOUR.search(question) or bool(_NAMES_AN_HOUR.search(with_digits(words, ENGLISH)))


def what_is_counted(question: str) -> str:
    """Returns "tins of paint" for "How many tins of paint did I buy?"."""
    found = _COUNTED.search(question)
    return found[1] if found else ""
