"""Sums and days that follow from what was just said."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from assistant import Question
from tests.support import cited_in, reply_in

TUESDAY = datetime(2025, 3, 11, 9, tzinfo=UTC)


@pytest.fixture
def chat(assistant, engine, monkeypatch):
    """Says each message in turn, and returns the last one's events. Asked for a sum, the model writes `sum_`."""
    minutes = count()

    def take(*said, sum_="", conversation="c", **options):
        class Answers(dict):
            def get(self, key, default):
                return sum_ if key[0] == "sum" else default

        monkeypatch.setattr(engine, "sleep_answers", Answers())
        for text in said:
            at = TUESDAY + timedelta(minutes=next(minutes))
            events = list(assistant.chat.ask(Question(text, conversation, at, **options)))
        return events

    return take


def shown_for_the_sum(engine):
    return [given for lane, given in engine.sleep_calls if lane == "sum"][-1]


@pytest.mark.parametrize("save", [True, False])
def test_code_works_out_the_sum_and_quotes_its_figures(chat, save):
    events = chat("i get 27.40 a shift", "did 13 shifts", "whats that come to", sum_="27.40 * 13", save=save)
    assert reply_in(events) == "27.40 × 13 = 356.20\n\n- “i get 27.40 a shift”\n- “did 13 shifts”"
    assert cited_in(events) == ["i get 27.40 a shift", "did 13 shifts"]


@pytest.mark.parametrize(
    ("said", "sum_", "result"),
    [
        ("van was 1.5k and ive paid 200", "1500 - 200", "1,300"),
        ("had 100 and spent 20 on each of two things", "100 - 20 - 20", "60"),
        ("2 litres between 1000 cups", "2 / 1000", "0.002"),
    ],
)
def test_figures_are_read_and_given_in_full(chat, said, sum_, result):
    chat(said)
    assert reply_in(chat("whats that come to", sum_=sum_, brief=True)) == result


def test_a_new_matter_is_not_mixed_with_the_last_result(chat, engine):
    chat("hall is 95 and the band is 310", "whats that altogether", sum_="95 + 310")
    chat("mrs okafor wants 6 cushions at 18 each", "she paid 50", "what does she still owe", sum_="6 * 18 - 50")
    assert "405" not in shown_for_the_sum(engine)


def test_a_brief_answer_is_the_result_alone(chat):
    chat("hall is 95 and the band is 310")
    assert reply_in(chat("whats that altogether", sum_="95 + 310", brief=True)) == "405"


def test_the_next_sum_can_build_on_the_result(chat):
    chat("hall is 95 and the band is 310", "whats that altogether", sum_="95 + 310")
    assert reply_in(chat("and less 40 for the raffle", sum_="405 - 40")).startswith("405 - 40 = 365")


@pytest.mark.parametrize("sum_", ["95 + 311", "95 * 52", "95 - 95", "95 * 95", "95 / (310 - 310)", "about 400"])
def test_an_unsound_sum_gives_no_result(chat, sum_):
    events = chat("hall is 95 and the band is 310", "whats that altogether", sum_=sum_)
    assert reply_in(events) == "I cannot work out “whats that altogether”."


def test_a_slip_is_mended_before_the_sum_is_done_again(chat, engine):
    chat("sold 41 at the spring fair and 58 at the winter one", "how many is that altogether", sum_="41 + 58")
    events = chat("sorry typo winter one is 85", "so whats the total now", sum_="41 + 85")
    assert reply_in(events).startswith("41 + 85 = 126")
    assert "58" not in shown_for_the_sum(engine)
    assert "99" not in shown_for_the_sum(engine)


def test_a_slip_is_found_by_its_label(chat, engine):
    chat("eggs laid mon 14 tue 19 wed 11", "oops tue was 16", "whats that altogether", sum_="14 + 16 + 11")
    assert shown_for_the_sum(engine).startswith("eggs laid mon 14 tue 16 wed 11\nQuestion")


def test_figures_are_recalled_from_another_conversation(chat):
    chat("i owe my brother gus 480 for the trailer", conversation="earlier")
    events = chat("sent gus 130 btw", "what do i still owe him", sum_="480 - 130")
    assert reply_in(events).startswith("480 - 130 = 350")


def test_the_matter_that_a_question_names_beats_the_last_sum(chat, engine):
    chat("nia has cello lessons, its 22 quid a go", conversation="earlier")
    events = chat("whats 15% of 800", "how much will 5 of nias lessons cost", sum_="22 * 5")
    assert reply_in(events).startswith("22 × 5 = 110")
    assert "800" not in shown_for_the_sum(engine)


@pytest.mark.parametrize(
    "last",
    ["bill was 84 and we're going halfs", "and 9 stools", "any tips for sticking to that", "what was the hall again"],
)
def test_no_sum_is_done_unless_one_is_asked_for(chat, engine, last):
    chat("hall is 95 and the band is 310", last, sum_="95 + 310")
    assert not any(lane == "sum" for lane, _ in engine.sleep_calls)


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        (["gran is 80 on the 2nd of may", "what day does that fall on"], "Friday 2 May 2025"),
        (["nia starts college on april 8", "how many wks away is that"], "4 weeks"),
        (["the mot was on 3 march", "how long ago was that"], "8 days ago"),
        (["resit moved from 1 april to 3 april", "how many days is that from now"], "23 days"),
        (["the resit is on 1 april", "sorry i meant the 3rd", "how many days is that from now"], "23 days"),
        (["class starts 1 april, 2 days a week for 6 weeks", "so when does that finish"], "Tuesday 13 May 2025"),
        (["the resit is on 1 april", "how many days is that from now"], "21 days"),
        (["ola lands on 20 april", "shes staying 2 weeks", "so what date does she go back"], "Sunday 4 May 2025"),
        (["booked the chalet 12 to 17 june", "how many nights is that"], "5 nights, from 12 June 2025 to 17 June 2025"),
        (["im off from 28 april until the 6th", "how many days is that"], "8 days, from 28 April 2025 to 6 May 2025"),
        (
            ["the cousins arrive 29 march", "they leave 2 april", "how many nights are they here for"],
            "4 nights, from 29 March 2025 to 2 April 2025",
        ),
    ],
)
def test_days_are_reckoned_by_code(chat, said, answer):
    assert reply_in(chat(*said)).partition("\n")[0] == answer


def test_a_figure_from_an_answer_can_be_built_on(chat, engine):
    chat("i owe my brother gus 480 for the trailer", conversation="earlier")
    engine.replies.append("You owe Gus 480.")
    chat("how much do i owe gus", "gave him 130 just now", "whats left", sum_="480 - 130")
    assert "You owe Gus 480." in shown_for_the_sum(engine)


def test_a_price_for_a_night_gets_the_nights_of_the_stay(chat):
    events = chat("booked the bothy 12 to 17 june", "its 42 a night", "whats the total", sum_="42 * 5", brief=True)
    assert reply_in(events) == "210"


def test_nights_that_were_told_are_not_counted_again(chat, engine):
    chat("away 12 to 17 june", "bothy is 42 a night for 2 nights", "whats the total", sum_="42 * 2")
    assert "5 nights" not in shown_for_the_sum(engine)


@pytest.mark.parametrize("price", ["65c each", "65p each", "65 cents each"])
def test_a_price_in_small_coins_is_a_fraction(chat, price):
    assert reply_in(chat(f"buns are {price}", "need 180", "whats that come to", sum_="0.65 * 180", brief=True)) == "117"


def test_an_hour_is_no_figure_for_a_sum(chat):
    chat("have a fitting at 10am")
    assert "× 10 =" not in reply_in(chat("145 to 160, what percent is that", sum_="(160 - 145) / 145 * 10"))


@pytest.mark.parametrize(
    "said",
    [
        ("away 12 to 17 june", "airport hotel is 90 a night for one night"),
        ("dentist on tues and haircut on fri", "hotel is 90 a night, 2 rooms"),
    ],
)
def test_no_nights_are_counted_from_another_matter(chat, engine, said):
    chat(*said, "whats the total", sum_="90 * 1")
    assert not any("nights)" in given for _, given in engine.sleep_calls)


def test_a_change_in_percent_needs_no_model(chat):
    assert reply_in(chat("thinking of going from 40 to 50 a lesson, what percent is that", brief=True)) == "25"


def test_a_code_is_no_figure_for_a_sum(chat):
    chat("side gate code is 4417")
    assert "53,004" not in reply_in(chat("i do 12 a week so how much is that", sum_="12 * 4417"))
