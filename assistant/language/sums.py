"""The wordings of sums, conversions and questions about days. Other languages are put into English first."""

import re
from decimal import Decimal

from assistant.language.locale import ENGLISH, Locale
from assistant.language.numbers import with_digits

NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)"
_UNSIGNED = NUMBER.removeprefix("-?")
_MULTIPLES = {"k": 10**3, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_IN_SIGNS = {
    rf"({_UNSIGNED}) ?({'|'.join(_MULTIPLES)})\b": lambda found: f"{Decimal(found[1]) * _MULTIPLES[found[2]]:f}",
    r"(\d) and a half\b": r"\1.5",
    r"(?<=%) (?:tip|service|tax|vat)\b": "",
    rf"({_UNSIGNED}) (?:split|divided|shared) (\d+) ways": r"\1 / \2",
    r"^multiply (.+) by (.+)": r"(\1) * (\2)",
    r"^(?:divide|split) (.+) (?:by|between|among|÷) (.+)": r"(\1) / (\2)",
    r"^(?:subtract|take) ([\d.]+%) from (.+)": r"\2 - \1",
    r"^(?:subtract|take) (.+) from (.+)": r"\2 - (\1)",
    r"^add (.+) to (.+)": r"\2 + \1",
    r"^(?:add(?: up)?|the sum of) (.+)": lambda found: re.sub(r",? and |, ", " + ", found[1]),
    r"^(?:double|twice) (.+)": r"2 * (\1)",
    r"^(?:halve|half(?: of)?) (.+)": r"(\1) / 2",
    rf"(?:the )?square root of ({NUMBER})": r"sqrt(\1)",
    r"\bplus\b": "+",
    r"\bminus\b|−": "-",
    r"\b(?:times|multiplied by)\b|×|(?<=[\d ])x(?=[\d ])": "*",
    r"\b(?:divided by|over)\b|÷": "/",
    r"\bto the power(?: of)?\b|\^": "**",
    r"\bsquared\b": "** 2",
    r"\bcubed\b": "** 3",
    rf"^({_UNSIGNED})% off (.+)": r"\2 - \1%",
    rf"({_UNSIGNED})% of ": r"\1 / 100 * ",
    r"(\d/\d+) of ": r"\1 * ",
}
# "+ 10%" adds a tenth of all that comes before it.
_MARK_UP = re.compile(rf"^([^%]+?) ?([+-]) ?({_UNSIGNED})%(?= ?[+-]|$)")

_UNIT = r"[A-Za-z°]+(?:[ /][A-Za-z]+){0,3}?"
CONVERSIONS = (
    re.compile(rf"(?P<amount>\d/[1-9]|{NUMBER}) ?(?P<given>{_UNIT}) (?:in|to|into|as) (?P<wanted>{_UNIT})"),
    re.compile(
        rf"(?i:how many) (?P<wanted>{_UNIT}) (?:(?:are |is )?(?:there )?in|is|are) "
        rf"(?P<amount>{NUMBER}|an? |one ) ?(?P<given>{_UNIT})"
    ),
)

DISTANCE = re.compile(
    r"(?:how many |the number of )?(?P<unit>day|week)s? (?:are there |is it |are left |has it been )?"
    r"(?:(?:until|till|to|(?:away )?is) (?P<until>.+)"
    r"|since (?P<since>.+)|(?:between|from) (?P<first>.+) (?:and|to) (?P<last>.+))"
)
FIXED_DAY = re.compile(r"\d{4}|\b(?:today|now|tomorrow|yesterday|next|last|this)\b")
DAY_ASKED = re.compile(
    r"(?:(?:what|which) (?:day(?: of the week)?|date|weekday) (?P<tense>is|was|will)(?: it)?(?: be)? )?"
)
SHIFT = re.compile(
    r"(?:the date )?(?:in )?(?P<count>\d{1,5}) (?P<unit>day|week|month|year)s?"
    r"(?: (?P<side>from|after|before) (?P<day>.+)| (?P<ago>ago))?"
)


def in_english(question: str, locale: Locale) -> str:
    """Returns `question` with its numbers in digits, and the language's words for sums in English."""
    question = with_digits(re.sub(r"(?i) ?\b(?:p[eo]r ?c[ie]*nto?|pour ?cent|prozent)\b| %", "%", question), locale)
    if locale != ENGLISH:
        question = re.sub(
            r"(?<![\d.,])[1-9]\d{0,2}(?:[. ]\d{3})+\b", lambda number: re.sub("[. ]", "", number[0]), question
        )
        question = re.sub(r"(?<=\d),(?=\d)", ".", question).replace(" : ", " / ")
    table = {word: english for english, words in locale.table("sums").items() for word in words.split(", ")}
    if not table:
        return question
    known = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return " ".join(re.sub(rf"(?i)\b(?:{known})\b", lambda word: table[word[0].lower()], question).split())


def in_signs(question: str) -> str:
    """Returns `question` with signs in place of its words for them."""
    expression = without_thousands(question.lower())
    for wording, signs in _IN_SIGNS.items():
        expression = re.sub(wording, signs, expression)  # type: ignore[call-overload]
    while _MARK_UP.match(expression):
        expression = _MARK_UP.sub(r"(\1) * (1 \2 \3 / 100)", expression)
    return re.sub(rf"({_UNSIGNED})%(?! ?\d)", r"(\1 / 100)", expression)


def in_local_notation(text: str, locale: Locale) -> str:
    """Returns `text` with its numbers, which are in English notation, as the language writes them."""
    if locale == ENGLISH:
        return text
    return re.sub(r"(?<=\d)\.(?=\d)", ",", without_thousands(text))


def without_thousands(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
