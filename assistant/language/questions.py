"""The shape of the answer that an English question calls for."""

import re
from typing import Literal

Form = Literal["date", "count", "yes or no", "list", "other"]

_FORMS: dict[Form, str] = {
    "date": r"(?:^|[,.] |\b(?:and|so|me|remember|know) )when"
    r"(?:'?s\b| (?:is|was|are|were|do|does|did|will|has|have|I)\b)"
    r"|\b(?:what|which) (?:date|day|month|year)\b",
    "count": r"\bhow many\b",
    "yes or no": r"^(?:am|is|are|was|were|do|does|did|has|have|had|would|will|could)\b(?! you\b)(?!.*\bor\b)",
    "list": r"\b(?:list|all (?:of )?(?:my|our|the)|every|names)\b|\b(?:what|who|which) are\b"
    r"|\b(?:what|which)(?: (?!is|was|does|has|did|do)\w+){0,2}? (?:\w+[^suia\W]s|people|children)"
    r" (?:do|does|did|has|have|am|are|were|I)\b",
}
_PATTERNS = {form: re.compile(pattern, re.IGNORECASE) for form, pattern in _FORMS.items()}
_ENGLISH = re.compile(
    r"\b(?:(?:what|where|who|why|how|which|when)s?|whose|my|the|you|does|did|have|ive|list|every|tell)\b"
    r"|\b(?:am|do|was|were|had|can|will|would|could) (?:I|we)\b|^(?:(?:is|are|has|had|would|could)\b|was (?-i:[A-Z]))",
    re.IGNORECASE,
)
_INVERTED = re.compile(r"(?P<verb>\w+) (?P<subject>[Ii]|we|(?:my|our|the) \w+|[A-Z]\w+) (?P<rest>[^?]+)\??")
_ONLY_IN_QUESTIONS = re.compile(r"\b(?:any|ever|still|yet) ")
_OPENS_A_QUESTION = re.compile(
    r"\W*(?:and |so )?(?:(?:what|where|who|why|how|which)s?\b(?! (?:an?|I|we)\b)|whose\b"
    r"|when(?:'?s| is| was| did| do| does)\b"
    r"|(?:is|are|am|was|do|does|did|has|have) (?:I|my|we|our)\b)",
    re.IGNORECASE,
)


_ASKS_TO_BE_TOLD = re.compile(
    r"^\W*(?:please |now |just )?(?:tell|list|remind me (?!to\b|that\b)|name|give|show|recall|count)\b"
    r"|\b(?:tell me|forg[eo]t(?:ten)?|(?:n['’]?t|not) (?:remember|recall)|(?:need|want) to know|wonder(?:ing)?)"
    r" (?:what|where|who|when|which|how|whether|if|my|our)\b",
    re.IGNORECASE,
)


def is_english(question: str) -> bool:
    return bool(_ENGLISH.search(question))


def is_question(sentence: str) -> bool:
    """People leave out the question mark."""
    return sentence.endswith(("?", "？")) or bool(_OPENS_A_QUESTION.match(sentence))


def asks(sentence: str) -> bool:
    """A question, or a request such as "List my allergies"."""
    return is_question(sentence) or bool(_ASKS_TO_BE_TOLD.search(sentence))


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
