from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.language.follow_ups import standing_alone
from assistant.language.questions import form_of, is_question
from assistant.language.times.periods import period_asked, with_dates_spelt_out

TODAY = date(2025, 9, 17)  # a Wednesday


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("Where did I go last spring?", "2025-03-01", "2025-05-31"),
        ("Where did I go last autumn?", "2024-09-01", "2024-11-30"),
        ("Where did I go last winter?", "2024-12-01", "2025-02-28"),
        ("What did I grow in summer 2022?", "2022-06-01", "2022-08-31"),
        ("What was I working on in March?", "2025-03-01", "2025-03-31"),
        ("What did I do in November?", "2024-11-01", "2024-11-30"),
        ("Who did I see last week?", "2025-09-08", "2025-09-14"),
        ("What did I buy yesterday?", "2025-09-16", "2025-09-16"),
        ("What happened in the past 10 days?", "2025-09-07", "2025-09-17"),
        ("What have I read in the last two weeks?", "2025-09-03", "2025-09-17"),
        ("What did I read between March and May?", "2025-03-01", "2025-05-31"),
        ("What did I read since last spring?", "2025-03-01", "9999-12-31"),
        ("Where did I work before 2020?", "0001-01-01", "2020-01-01"),
    ],
)
def test_the_period_that_a_question_asks_about(question, first, last):
    assert period_asked(question, TODAY) == (date.fromisoformat(first), date.fromisoformat(last))


@pytest.mark.parametrize("question", ["Where do I live?", "May I have a recipe?", "Is my spring broken?"])
def test_a_question_may_name_no_period(question):
    assert period_asked(question, TODAY) is None


@pytest.mark.parametrize(
    ("sentence", "spelt"),
    [
        ("I fell yesterday.", "I fell yesterday (16 September 2025)."),
        ("We moved last month.", "We moved last month (August 2025)."),
        ("I was ill last week.", "I was ill last week (the week before 17 September 2025)."),
        ("The bins go out on Tuesday.", "The bins go out on Tuesday (23 September 2025)."),
        ("I will go at the weekend.", "I will go at the weekend (the weekend of 20 September 2025)."),
        ("I work Monday to Friday.", "I work Monday to Friday."),
        ("My cat is called Friday.", "My cat is called Friday."),
        ("My birthday is on 3 May.", "My birthday is on 3 May."),
    ],
)
def test_dates_are_spelt_out(sentence, spelt):
    assert with_dates_spelt_out(sentence, TODAY) == spelt


@pytest.mark.parametrize(
    ("before", "follow_up", "whole"),
    [
        ("Where does Bruna work?", "and her husband?", "Where does Bruna's husband work?"),
        ("Where does my aunt live?", "And what does she do?", "what does my aunt do?"),
        ("Where does my aunt live?", "What about my uncle?", "Where does my uncle live?"),
        ("What did I do in March?", "and in April?", "What did I do in April?"),
        ("Where does Bruna work?", "What is a fjord?", "What is a fjord?"),
        ("Where does my aunt live?", "Why do cats purr when they sleep?", "Why do cats purr when they sleep?"),
        ("Where do my parents live?", "What do they grow?", "What do my parents grow?"),
        ("Where does my aunt live?", "So I was about to cook", "So I was about to cook"),
        (None, "and her husband?", "and her husband?"),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(before, follow_up, whole):
    assert standing_alone(follow_up, before, TODAY) == whole


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("when is my exam", "date"),
        ("How many hens do I keep?", "count"),
        ("Do I keep hens?", "yes or no"),
        ("Which languages do I speak?", "list"),
        ("What do I drink when it rains?", "other"),
    ],
)
def test_the_form_of_the_answer(question, form):
    assert is_question(question)
    assert form_of(question) == form


@pytest.mark.parametrize("sentence", ["What a day.", "When I was ten we moved.", "How I love figs"])
def test_a_question_word_does_not_make_a_question(sentence):
    assert not is_question(sentence)


PIECES = "and her before after in last next 999 9999 0001 days weeks months winter of 31 February May Bruna ? ago \\1"
PIECES += " between since 9999-12-31 0001-01-01 WİNTER"


@given(*[st.lists(st.sampled_from(PIECES.split()), max_size=7).map(" ".join)] * 2)
def test_any_words_give_a_period_that_runs_forwards_or_none(question, before):
    period = period_asked(standing_alone(question, before, TODAY), TODAY)
    assert period is None or period.first <= period.last
