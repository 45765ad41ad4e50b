from datetime import date

import pytest

from assistant.language.times.dates import date_of
from assistant.language.times.periods import with_dates_spelt_out, without_times

WEDNESDAY = date(2024, 1, 17)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I fell off a ladder yesterday.", "2024-01-16"),
        ("The exam is the day after tomorrow.", "2024-01-19"),
        ("I resigned three weeks ago.", "2023-12-27"),
        ("We married 10 years ago.", "2014"),
        ("The lease ends in a couple of months.", "2024-03"),
        ("I graduated last month.", "2023-12"),
        ("We sail next year.", "2025"),
        ("I broke it on Monday.", "2024-01-15"),
        ("The plumber comes on Monday.", "2024-01-22"),
        ("I have a viva next Wednesday.", "2024-01-24"),
        ("We painted the shed last weekend.", "2024-01-13"),
        ("We went to Oslo in November.", "2023-11"),
        ("The baby is due in November.", "2024-11"),
        ("The hearing is on Feb 2nd.", "2024-02-02"),
        ("The hearing is on the 5th of January.", "2025-01-05"),
        ("My flight is on the 9th.", "2024-02-09"),
        ("I was born on March 4, 1988.", "1988-03-04"),
        ("I have taught since 2009.", "2009"),
        ("The deadline is 2024-06-30.", "2024-06-30"),
        ("I row every Sunday.", None),
        ("I may march in the parade.", None),
        ("I live on the 3rd floor.", None),
        ("It is on 31 February.", None),
    ],
)
def test_dates_are_resolved_from_when_they_were_said(sentence, expected):
    assert date_of(sentence, WEDNESDAY) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The launch got pushed to feb 5.", "2025-02-05"),
        ("They postponed it until March.", "2025-03"),
        ("I bought tickets for Friday.", "2024-12-20"),
        ("I heard that the party is on Friday.", "2024-12-20"),
        ("My exam is next Friday.", "2024-12-27"),
        ("I went this Monday.", "2024-12-16"),
        ("I went to Friday prayers.", "2024-12-13"),
        ("I paid for Monday's lunch.", "2024-12-16"),
        ("I finished it in two days.", None),
        ("It was a gift from June.", None),
    ],
)
def test_the_tense_and_the_words_before_a_date_decide_its_side(sentence, expected):
    assert date_of(sentence, date(2024, 12, 18)) == expected


@pytest.mark.parametrize(
    ("sentence", "spelt"),
    [
        ("I ran yesterday.", "I ran yesterday (16 January 2024)."),
        ("I missed Monday's bus.", "I missed Monday's (15 January 2024) bus."),
        ("I was away from 3 May to 9 May.", "I was away from 3 May (3 May 2023) to 9 May (9 May 2023)."),
        ("I was ill last week.", "I was ill last week (the week before 17 January 2024)."),
        ("We moved last month.", "We moved last month (December 2023)."),
        ("I was born on March 4, 1988.", "I was born on March 4, 1988."),
    ],
)
def test_a_date_is_put_beside_the_words_for_it(sentence, spelt):
    assert with_dates_spelt_out(sentence, WEDNESDAY) == spelt
    assert without_times(spelt) == without_times(sentence)
