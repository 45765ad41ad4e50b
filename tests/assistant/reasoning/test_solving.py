"""A question that takes several memories is answered by code, from evidence for each part."""

import pytest
from msgspec.structs import replace

from assistant import Answered, Progress, Question
from storage.records import ME, Fact, Message
from tests.assistant.reasoning.conftest import ASKED_AT
from tests.support import TEST_MODEL, cited_in, imported, line, only, reply_in, say, write_lines

BOOTS, MAP = ("06-03", "I bought boots for £60 today."), ("06-09", "got a map today, £35")
PRICES = ("How much did the boots cost?", "How much did the map cost?")
TOTAL = "How much did I spend on the boots and the map together?"
DAYS = ("When did I buy the boots?", "When did I get the map?")


def test_a_total_shows_its_working_and_cites_each_part(told, ask):
    told(BOOTS, MAP, ("06-10", "My rent is £700."))
    events = ask(TOTAL, *PRICES)
    result, _, boots, map_ = reply_in(events).splitlines()
    assert (result, boots[:7], map_[:7]) == ("£95", "- £60: ", "- £35: ")
    assert ("3 June 2025" in boots, "9 June 2025" in map_, len(cited_in(events))) == (True, True, 2)
    steps = [event.label for event in events if isinstance(event, Progress)]
    assert steps[-3:] == ["Planning", *(f"Looking up “{part}”" for part in PRICES)]


@pytest.mark.parametrize(
    ("question", "parts", "answer"),
    [
        ("How much more did I pay for the boots than for the map?", PRICES, "£25"),
        ("What was the average price of my boots and my map?", PRICES, "£47.50"),
        ("Which was cheaper, my boots or my map?", PRICES, "my map"),
        ("How many days passed between buying my boots and getting the map?", DAYS, "6 days"),
        ("How many weeks ago did I buy the boots?", DAYS[:1], "4 weeks"),
        ("How many weeks ago did I get the map?", DAYS[1:], "about 3 weeks"),
        ("Which did I buy first, the map or the boots?", DAYS[::-1], "the boots"),
    ],
)
def test_code_reckons(told, ask, question, parts, answer):
    told(BOOTS, MAP)
    assert reply_in(ask(question, *parts, brief=True)) == answer


def test_a_partial_total_is_never_given_as_the_whole(told, ask):
    told(BOOTS, ("06-09", "I bought a compass for £12."))
    first, _, known = reply_in(ask(TOTAL, *PRICES)).splitlines()
    assert (first, known[:7]) == (f"I don't know this part: “{PRICES[1]}”", "- £60: ")


def test_a_look_alike_is_no_evidence(told, ask):
    told(("06-01", "Locker 114 costs £10 a month."), ("06-02", "Locker 115 costs £20 a month."))
    parts = ("How much does locker 114 cost?", "How much does locker 116 cost?")
    reply = reply_in(ask("How much do I pay in total for locker 114 and locker 116?", *parts, brief=True))
    assert reply == f"I don't know this part: “{parts[1]}”"


def test_two_currencies_are_not_added(told, ask):
    told(BOOTS, ("06-09", "I got a map for $35."))
    assert reply_in(ask(TOTAL, *PRICES, brief=True)) == "I don't know the result, as the units differ."


def test_a_total_takes_every_instance_in_the_period_once(told, ask):
    bought = [(f"06-{day:02}", f"I spent £{day} on petrol today.") for day in (2, 7, 11, 16, 20, 27)]
    again = ("06-28", "That petrol yesterday was £27, which seems a lot.")
    told(("05-20", "I spent £40 on petrol today."), *bought, again, ("06-29", "I might spend £90 on petrol soon."))
    assert reply_in(ask("How much did I spend on petrol in total in June?", brief=True)) == "£83"


def test_a_count_takes_every_occasion_once(told, ask):
    swims = [(f"06-{day:02}", "I went for a swim this morning.") for day in (2, 5, 9, 12, 16, 19)]
    told(*swims, ("06-20", "My swim yesterday was cold."), ("06-22", "I meant to go for a swim today but didn't."))
    assert reply_in(ask("How many times have I been for a swim?", brief=True)) == "6"


def test_a_correction_counts_in_a_total(told, ask):
    told(BOOTS, ("06-03", "sorry, the boots were £65, not £60"), MAP)
    assert reply_in(ask(TOTAL, *PRICES, brief=True)) == "£100"


@pytest.mark.parametrize("plan", ["How much did the kiln cost?\nHow much did the glazes cost?", ""])
def test_an_unusable_plan_gives_way_to_the_questions_own_parts(told, ask, plan):
    told(BOOTS, MAP)
    assert reply_in(ask(TOTAL, plan, brief=True)) == "£95"


def test_a_rate_is_given_for_the_time_that_was_asked(told, ask):
    told(("06-01", "My rent is 1150 a month."))
    assert reply_in(ask("What is my rent for a year?", brief=True)) == "13,800"


def test_a_verb_is_known_in_any_form(told, ask):
    told(("06-20", "I swam 2 km today."), ("06-24", "swam again, 3 km this time"))
    assert reply_in(ask("how far did i swim altogether", brief=True)) == "5 km"
    assert reply_in(ask("how many times did i go swimming in the past 2 weeks", brief=True)) == "2"


@pytest.mark.parametrize(
    ("said", "total"),
    [
        ("I didn't buy the £200 of petrol today.", "£40"),
        ("The petrol today was £30, down from £90.", "£70"),
        ("I got a £15 refund on the petrol today.", "£40"),
        ("I paid £10 for petrol on Monday. I paid £10 for petrol on Wednesday.", "£60"),
    ],
)
def test_only_what_was_paid_is_added(told, ask, said, total):
    told(("06-02", "I spent £40 on petrol today."), ("06-20", said))
    assert reply_in(ask("How much did I spend on petrol in total in June?", brief=True)) == total


def test_what_another_speaker_paid_is_not_added(told, ask, assistant, tmp_path):
    told(("06-02", "I spent £40 on petrol today."))
    toms = line("I spent £80 on petrol today.", at="2025-06-09T09:00:00", speaker="Tom")
    imported(assistant, write_lines(tmp_path / "chat.jsonl", [toms]))
    assert reply_in(ask("How much did I spend on petrol in total in June?", brief=True)) == "£40"


def test_a_share_may_be_more_than_the_whole(told, ask):
    told(("06-01", "My holiday budget was £500."), ("06-20", "The cruise cost £600."))
    parts = ("How much did the cruise cost?", "How much was my holiday budget?")
    assert reply_in(ask("What percentage of my holiday budget did the cruise cost?", *parts, brief=True)) == "120%"


@pytest.mark.parametrize("parts", [("How much did the kettle cost?", "How much did the toaster cost?"), ()])
def test_a_hurried_total_needs_no_i(told, ask, parts):
    told(("06-02", "got a kettle yesterday 32 quid"), ("06-03", "toaster was £18 today, bargain"))
    assert reply_in(ask("how much did kettle n toaster come to", *parts, brief=True)) == "£50"


def test_a_total_in_german(told, ask):
    told(("06-03", "Die Stiefel haben 60,50 Euro gekostet."), ("06-09", "Für die Karte habe ich 35 Euro bezahlt."))
    assert reply_in(ask("Wie viel habe ich für Stiefel und Karte zusammen bezahlt?", brief=True)) == "€95,50"


def test_the_second_half_is_asked_about_the_first_answer(told, ask, engine):
    told(("06-01", "Ines Roke tunes my piano."), ("06-05", "Ines Roke lives in Malvern."))
    engine.replies.extend(["Ines Roke tunes your piano.", "Ines Roke lives in Malvern."])
    events = ask("who tunes my piano and where does she live?", "Who tunes my piano?", "Where does she live?")
    assert reply_in(events) == "Ines Roke tunes your piano. Ines Roke lives in Malvern."
    assert "Where does Ines Roke live?" in engine.last_prompt


def test_a_general_question_of_the_same_shape_goes_to_the_model(told, assistant, engine):
    told(("06-01", "I walked along the Danube today."))
    engine.replies.append("The Nile.")
    assert say(assistant, "Which is longer, the Nile or the Danube?").text == "The Nile."


def test_stopping_ends_the_steps_and_shows_nothing(told, assistant):
    told(BOOTS, MAP)
    events = []
    for event in assistant.chat.ask(Question(TOTAL, at=ASKED_AT)):
        events.append(event)
        if event == Progress("Planning"):
            assistant.chat.stop()
    assert (only(events, Answered).stopped, reply_in(events)) == (True, "")


def test_only_an_approved_plan_is_recalled(told, ask, assistant, engine):
    told(BOOTS, MAP)

    def times_planned():
        return sum(name == "plan amounts" for name, _ in engine.sleep_calls)

    ask(TOTAL, *PRICES)
    reply = only(ask(TOTAL, *PRICES), Answered).reply
    assert times_planned() == 2
    assistant.learning.rate(reply.id, good=True)
    told(("06-20", "sorry, the map was £30, not £35"))
    assert (reply_in(ask(TOTAL, brief=True)), times_planned()) == ("£90", 2)


def test_a_count_of_other_things_is_no_count(told, ask):
    told(("06-01", "I have collected 15 enamel badges so far."))
    assert "15" not in reply_in(ask("How many enamel signs have I collected?", brief=True))


def test_what_is_yet_to_come_is_not_added(told, ask):
    told(("06-01", "I rowed for 2 hours today."), ("06-03", "I rowed for 3 hours today."))
    told(("06-05", "On Saturday I will row for 6 hours."))
    question = "How many hours did I row in total?"
    assert reply_in(ask(question, "How many hours did I row?", brief=True)) == "5 hours"


def test_sleeps_own_model_plans_a_failed_question_again(told, ask, assistant, engine, store):
    told(BOOTS, MAP)
    poor_plan = ("How much did the boots cost?", "How much did the map of the boots together cost in 2019?")
    reply = only(ask(TOTAL, *poor_plan), Answered).reply
    assistant.learning.rate(reply.id, good=False)
    runtime = assistant.core.runtime
    runtime.settings = replace(
        runtime.settings, sleep=replace(runtime.settings.sleep, model=str(store.path(TEST_MODEL)))
    )
    engine.sleep_answers["plan amounts", TOTAL] = "\n".join(PRICES)
    list(assistant.sleep.run())
    engine.sleep_calls.clear()
    assert (reply_in(ask(TOTAL, brief=True)), engine.sleep_calls) == ("£95", [])


def test_a_booking_counts_as_spent(told, ask):
    told(("06-01", "I booked the hotel for £300."), ("06-03", "I paid £40 for the ferry."))
    parts = ("How much did the hotel cost?", "How much did the ferry cost?")
    assert reply_in(ask("How much did the hotel and the ferry cost together?", *parts, brief=True)) == "£340"


def test_a_discount_is_a_share_of_the_original_price(told, ask):
    told(("06-01", "The original price of the lamp was £80."), ("06-02", "I paid £60 for the lamp."))
    parts = ("What was the original price of the lamp?", "How much did I pay for the lamp?")
    assert reply_in(ask("What percentage discount did I get on the lamp?", *parts, brief=True)) == "25% less"


def test_the_latest_count_so_far_holds(told, ask):
    told(("05-01", "I have restored 4 clocks so far."), ("06-02", "I finished restoring my 7th clock today."))
    assert reply_in(ask("How many clocks have I restored?", brief=True)).startswith("7")


def test_a_place_in_a_series_is_no_count(told, ask):
    told(("05-01", "I have read 12 books so far."), ("06-02", "I read the second book of the trilogy yesterday."))
    assert reply_in(ask("How many books have I read?", brief=True)) != "2"


@pytest.mark.parametrize(
    ("ending", "attribute", "answer"),
    [("I moved to Galway on 1 May 2025.", "home", "3 months"), ("I took up the oboe on 1 May 2025.", "hobby", None)],
)
def test_a_fact_that_sleep_ended_tells_how_long_it_lasted(assistant, ask, ending, attribute, answer):
    def fact(text, when, attribute):
        assistant.core.memory.save([said := Message(text=text, at=ASKED_AT, conversation=when, role="user")])
        return Fact(
            text=text, at=ASKED_AT, sources=(said.id,), subject=ME, stance="began", when=when, attribute=attribute
        )

    began, ended = (
        fact("I moved to Cork on 1 February 2025.", "2025-02-01", "home"),
        fact(ending, "2025-05-01", attribute),
    )
    assistant.core.memory.save_derived([replace(began, status="past", replaced_by=ended.id, until=ASKED_AT), ended], [])
    assert reply_in(ask("how many months was i in cork", brief=True)) == (answer or "I don't know.")
