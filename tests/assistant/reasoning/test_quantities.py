from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.locale import ENGLISH
from assistant.language.quantities import Quantity, in_figures, quantities
from assistant.reasoning import reckon


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("It was £1,200.50, or twelve hundred quid.", [(1200.5, "£"), (1200, "£")]),
        ("ran 6k, then paid $2k", [(6, "km"), (2000, "$")]),
        ("It took a week and a half.", [(1.5, "week")]),
        ("I was there for 3 years and 9 months.", [(45, "month")]),
        ("half an hour on 3 June 2024 at 7:30 or 8 pm", [(0.5, "hour")]),
        ("I got 3 tins 2 days ago, in my 30s", [(3, "tins")]),
        ("paid 2000 for it in 2019, then 50p, then £1.5m", [(2000, "for"), (0.5, "£"), (1_500_000, "£")]),
        ("The car cost 12k and took 1h30.", [(12000, "and"), (90, "minute")]),
        ("a 15% tip", [(15, "%")]),
    ],
)
def test_amounts_are_read_with_their_units(sentence, found):
    assert [(float(each.value), each.unit) for each in quantities(in_figures(sentence))] == found


def test_units_of_one_kind_are_converted():
    amounts = [Quantity(Fraction(90), "time", "minute"), Quantity(Fraction(2), "time", "hour")]
    assert reckon.spell(reckon.total(reckon.in_one_unit(amounts, "hour")), ENGLISH) == "3.5 hours"


@given(st.dates(date(1990, 1, 1), date(2050, 1, 1)), st.dates(date(1990, 1, 1), date(2050, 1, 1)))
def test_a_span_in_days_is_exact_either_way_round(one, other):
    assert reckon.span(one, other, "day") == (Quantity(Fraction(abs((one - other).days)), "time", "day"), True)


@given(st.text(max_size=60))
def test_any_text_can_be_read(text):
    figures = in_figures(text)
    assert all(each.span[1] <= len(figures) for each in quantities(figures))
