from datetime import date

import pytest

from assistant.tools.calculator import worked_out
from assistant.tools.calls import Refusal

TODAY = date(2025, 3, 26)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("17 * 23", "391"),
        ("0.1 + 0.2", "0.3"),
        ("2^10 minus 24", "1,000"),
        ("15% of £1,240", "£186.00"),
        ("80 + 10%", "88"),
        ("80 + 10% + 10%", "96.8"),
        ("0.1 + 0.2 - 0.3", "0"),
        ("123456789012345 / 5", "24,691,357,802,469"),
        ("subtract 3 + 2 from 10", "5"),
        ("1/3 of 90", "30"),
        ("500 MG in G", "0.5 G"),
        ("500 calories in kJ", "2,092 kJ"),
        ("how many days between 1 January and today", "84 days"),
        ("how many days between 1 March and 1 April 2025", "31 days"),
        ("split 90 between 4", "22.5"),
        ("the square root of 144", "12"),
        ("5 miles in km", "8.04672 km"),
        ("212 F to celsius", "100 celsius"),
        ("how many ounces are in a pound", "16 ounces"),
        ("how many days until 1 April", "6 days"),
        ("how many weeks between 1 January 2025 and 16 January 2025", "2 weeks and 1 day"),
        ("90 days from today", "24 June 2025"),
        ("what day is 4 July 2026", "4 July 2026"),
    ],
)
def test_it_works_out(question, value):
    assert worked_out(question, TODAY).value == value


@pytest.mark.parametrize(
    "question",
    [
        "42",
        "9 am in pm",
        "5 miles in kg",
        "__import__('os').getpid() + 1",
        "().__class__ * 2",
        "the capital of 2 states",
    ],
)
def test_what_is_no_sum_is_left_alone(question):
    assert worked_out(question, TODAY) is None


@pytest.mark.parametrize("question", ["1 / 0", "9 ** 9 ** 9", "99999 years from today"])
def test_what_has_no_answer_is_refused(question):
    with pytest.raises(Refusal):
        worked_out(question, TODAY)
