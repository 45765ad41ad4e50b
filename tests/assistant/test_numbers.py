import pytest

from assistant.language.locale import Locale
from assistant.language.numbers import numbers


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        ("1200, or 1,200, or twelve hundred", "en", {"1200"}),
        ("£1,200.50 and 86.40", "en", {"1200.5", "86.4"}),
        ("one cat, a second dog and two hens", "en", {"2"}),
        ("at 09:00, 14:20 or on the 3rd", "en", {"9", "14:20", "3"}),
        ("10mg, 0.5 and 0", "en", {"10", "0.5", "0"}),
        ("1.200,50 Euro, neunhundert oder 2,5", "de", {"1200.5", "900", "2.5"}),
    ],
)
def test_a_number_is_spelt_one_way(text, language, found):
    assert numbers(text, Locale(language)) == found
