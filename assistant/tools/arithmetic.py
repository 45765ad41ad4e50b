"""Works out sums given in signs or in words. simpleeval walks their syntax tree, so nothing is ever run as code."""

import ast
import math
import operator
import re
from decimal import Decimal
from fractions import Fraction

from simpleeval import InvalidExpression, simple_eval

from assistant.language.locale import ENGLISH, Locale
from assistant.language.sums import NUMBER, in_signs
from assistant.tools.calls import Outcome, Refusal

MOST_BITS = 20_000  # of a power that is worked out exactly
LARGEST_ESTIMATE = 10**20  # that is right to the cent, with the 28 digits of a Decimal
_NO_SUM = re.compile(rf"{NUMBER}|\({NUMBER} / 100\)|\d{{4}}-\d\d-\d\d")  # a number, a percentage or a date
_ONLY_SIGNS = re.compile(r"(?:[\d.+\-*/() ]|sqrt)+")


def arithmetic(question: str, locale: Locale = ENGLISH) -> Outcome | None:
    """Works out a sum. Returns None if `question` is not a sum, and raises Refusal if the sum has no usable answer."""
    currencies = set(re.findall("[$£€]", question))
    expression = in_signs(re.sub("[$£€]", "", question))
    if len(currencies) > 1 or not _ONLY_SIGNS.fullmatch(expression) or _NO_SUM.fullmatch(expression):
        return None
    # As floats, 0.1 + 0.2 - 0.3 would not be 0, and 1.005 would round down.
    expression = re.sub(r"\d+\.?\d*|\.\d+", r"exactly('\g<0>')", expression)
    try:
        result = simple_eval(expression, _OPERATORS, _FUNCTIONS, {})
        if not math.isfinite(result):
            raise OverflowError
    except (SyntaxError, InvalidExpression, TypeError):
        return None
    except (ZeroDivisionError, ValueError) as error:
        raise Refusal(locale.say("{} has no answer.", question)) from error
    except OverflowError as error:
        raise Refusal(locale.say("{} is too large to work out.", question)) from error
    if currencies:
        value = _spell_money(Fraction(result), currencies.pop())
    else:
        value = spell_number(int(result) if isinstance(result, Fraction) and result.denominator == 1 else float(result))
    return Outcome(f"{question} = {value}", value)


def spell_number(number: float, digits: int = 12) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{float(f'{number:.{digits}g}'):,.15g}"


def _spell_money(amount: Fraction, currency: str) -> str:
    """Spells an amount to the cent. Half a cent is rounded away from zero, as on a bill."""
    cents = math.floor(abs(amount) * 100 + Fraction(1, 2))
    return f"{'-' * (amount < 0 < cents)}{currency}{cents // 100:,}.{cents % 100:02}"


def _power(base: Fraction, exponent: Fraction) -> Fraction | float:
    """Raises `base` to a power. A large estimate comes back as a float, so that it is not spelt to the last digit."""
    math.pow(base, exponent)  # overflows at once where the exact power would take hours
    base, exponent = Fraction(base), Fraction(exponent)
    bits = abs(exponent) * max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits <= MOST_BITS:
        return base**exponent.numerator
    estimate = (Decimal(base.numerator) / base.denominator) ** (Decimal(exponent.numerator) / exponent.denominator)
    return Fraction(estimate) if LARGEST_ESTIMATE > abs(estimate) > 1 / LARGEST_ESTIMATE else float(estimate)


_FUNCTIONS = {"exactly": Fraction, "sqrt": lambda number: _power(number, Fraction(1, 2))}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
}
