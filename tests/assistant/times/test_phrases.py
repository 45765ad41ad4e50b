import re
import tomllib
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from assistant.base.recurrence import next_after
from assistant.base.zones import Zone
from assistant.language.locale import LANGUAGES, Locale
from assistant.language.numbers import with_digits
from assistant.language.times.moments import day_of, moment_of
from assistant.language.times.spans import period_ahead, time_in
from assistant.language.times.words import in_plain_english, kinds_of

at = datetime.fromisoformat
LONDON, NOW, FRIDAY = Zone("Europe/London"), at("2025-03-26T10:30Z"), at("2025-03-28T14:00Z")
TABLES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
CASES = [(table, *case) for table, cases in TABLES.items() for case in cases.items()]
WORDS = sorted({word for _, phrase, _ in CASES for word in phrase.split()})


def read(table, phrase):
    return moment_of(phrase, NOW, FRIDAY if table.endswith("moved") else None, LONDON, Locale(table[:2]))


def shown(moment):
    if not moment:
        return ""
    text = f"{LONDON.wall_clock(moment.due):%Y-%m-%d %H:%M:%S}".removeprefix("2025-").removesuffix(":00")
    if repeat := moment.repeat:
        text += f" {repeat.count}{repeat.unit}{''.join(map(str, repeat.weekdays))}"
        text += f"<{repeat.until:%m-%d}" if repeat.until else ""
    return text


@pytest.mark.parametrize("table", TABLES)
def test_each_phrase_gives_the_time_that_it_means(table):
    assert {phrase: shown(read(table, phrase)) for phrase in TABLES[table]} == TABLES[table]


@pytest.mark.parametrize(
    ("phrase", "now", "due"),
    [
        ("tonight at 1", "2025-03-26T00:20Z", "03-26 01:00"),
        ("tonight at 11", "2025-03-26T00:20Z", "03-26 23:00"),
        ("tonight", "2025-03-26T20:30Z", "03-26 22:00"),
        ("next Monday", "2025-03-29T10:00Z", "03-31 09:00"),
        ("this weekend at 5", "2025-03-30T10:00Z", "03-30 17:00"),
        ("on the 31st", "2025-04-02T10:00Z", "05-31 09:00"),
    ],
)
def test_the_hour_and_day_of_asking_count(phrase, now, due):
    assert shown(moment_of(phrase, at(now), zone=LONDON)) == due


def test_the_last_day_of_every_month_outlasts_a_short_month():
    due, repeat, *_ = moment_of("the last day of every month", at("2025-04-10T10:00Z"), zone=LONDON)
    assert [due.date(), next_after(repeat, due).date()] == [date(2025, 4, 30), date(2025, 5, 31)]


@pytest.mark.parametrize(
    ("phrase", "backwards", "day"),
    [
        ("now", False, "2025-03-26"),
        ("Christmas", False, "2025-12-25"),
        ("Christmas", True, "2024-12-25"),
        ("Friday", True, "2025-03-21"),
        ("2 weeks ago", False, "2025-03-12"),
        ("3 days from now", False, "2025-03-29"),
        ("Friday at 5", False, None),
        ("1/4/2020", False, None),
    ],
)
def test_a_day_alone(phrase, backwards, day):
    assert day_of(phrase, NOW.date(), backwards) == (day and date.fromisoformat(day))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_wording_in_a_table_is_read_as_another(language):
    """Numbers become digits and accents go before a wording is looked up, so two can turn out the same."""
    locale = Locale(language)
    for plain, wordings in locale.table("times").items():
        assert len({in_plain_english(wording, locale) for wording in re.split(r",\s+", wordings)}) == 1, plain


@pytest.mark.parametrize(
    ("language", "text", "digits"),
    [
        ("en", "the twenty second", "the 22nd"),
        ("en", "a ten second timer", "a 10 seconds timer"),
        ("es", "unos veinte segundos", "unos 20 segundos"),
    ],
)
def test_a_word_that_only_looks_like_a_number_stays(language, text, digits):
    assert with_digits(text, Locale(language)) == digits


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7), st.sampled_from(list(TABLES)))
def test_junk_never_raises(words, table):
    text, locale = " ".join(words), Locale(table[:2])
    moment = read(table, text)
    assert moment is None or moment.due.tzinfo
    day_of(text, NOW.date(), locale=locale)
    period_ahead(text, NOW, LONDON, locale)
    time_in(text, NOW, LONDON, locale)
    kinds_of(text, Locale())


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.sampled_from(CASES), st.sampled_from(["not", "EST", "gym", "unless", "Maren", "東京"]), st.integers(0, 9))
def test_an_unknown_word_leaves_no_time(case, stranger, place):
    table, phrase, _ = case
    words = phrase.split()
    assert read(table, " ".join([*words[:place], stranger, *words[place:]])) is None
