"""Works out sums given in signs or in words. simpleeval walks their syntax tree, so nothing is ever run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from simpleeval import InvalidExpression, simple_eval

from assistant.tools.calls import Outcome, Refusal

NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)"
_UNSIGNED = NUMBER.removeprefix("-?")
_IN_SIGNS = {
    r"^multiply (.+) by (.+)": r"(\1) * (\2)",
    r"^(?:divide|split) (.+) (?:by|between|among) (.+)": r"(\1) / (\2)",
    r"^(?:subtract|take) ([\d.]+%) from (.+)": r"\2 - \1",
    r"^(?:subtract|take) (.+) from (.+)": r"\2 - (\1)",
    r"^add (.+) to (.+)": r"\2 + \1",
    r"^(?:add(?: up)?|the sum of) (.+)": lambda found: re.sub(r",? and |, ", " + ", found[1]),
    r"^(?:double|twice) (.+)": r"2 * (\1)",
    r"^(?:halve|half(?: of)?) (.+)": r"(\1) / 2",
    rf"(?:the )?square root of ({NUMBER})": r"sqrt(\1)",
    r" ?per ?cent\b": "%",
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
_ONLY_SIGNS = re.compile(r"(?:[\d.+\-*/() ]|sqrt)+")


def arithmetic(question: str) -> Outcome | None:
    """Works out a sum. Returns None if `question` is not a sum, and raises Refusal if the sum has no usable answer."""
    currencies = set(re.findall("[$£€]", question))
    expression = re.sub("[$£€]", "", without_thousands(question.lower()))
    for wording, signs in _IN_SIGNS.items():
        expression = re.sub(wording, signs, expression)  # type: ignore[call-overload]
    while _MARK_UP.match(expression):
        expression = _MARK_UP.sub(r"(\1) * (1 \2 \3 / 100)", expression)
    expression = re.sub(rf"({_UNSIGNED})%(?! ?\d)", r"(\1 / 100)", expression)
    if len(currencies) > 1 or not _ONLY_SIGNS.fullmatch(expression) or re.fullmatch(NUMBER, expression):
        return None
    try:
        result = _finite(simple_eval(expression, _OPERATORS, {"sqrt": math.sqrt}, {}))
    except (SyntaxError, InvalidExpression, TypeError):
        return None
    except (ZeroDivisionError, ValueError) as error:
        raise Refusal(f"{question} has no answer.") from error
    except OverflowError as error:
        raise Refusal(f"{question} is too large to work out.") from error
    value = f"{'-' * (result < 0)}{currencies.pop()}{abs(result):,.2f}" if currencies else spell_number(result)
    return Outcome(f"{question} = {value}", value)


def without_thousands(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise OverflowError
    return number


def spell_number(number: float, digits: int = 12) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{float(f'{number:.{digits}g}'):,.15g}"


def _power(base: float, exponent: float) -> float:
    estimate = math.pow(base, exponent)  # overflows at once where the exact power would take hours
    return base**exponent if abs(estimate) > 1 else estimate


def _exactly(operation: Callable[[Fraction, Fraction], Fraction]) -> Callable[[float, float], float]:
    """Makes `operation` work on the numbers as they are written, so that 0.1 + 0.2 - 0.3 is 0."""

    def operate(left: float, right: float) -> float:
        result = operation(Fraction(str(left)), Fraction(str(right)))
        return int(result) if result.denominator == 1 else float(result)

    return operate


_OPERATORS = {
    ast.Add: _exactly(operator.add),
    ast.Sub: _exactly(operator.sub),
    ast.Mult: _exactly(operator.mul),
    ast.Div: _exactly(operator.truediv),
    ast.Pow: _power,
    ast.USub: operator.neg,
}
