from datetime import timedelta

from assistant import Filter, Notice, Question
from assistant.base.clock import now
from tests.support import line, only, say, texts

SHORT, LONG = "Please keep your answers short from now on.", "From now on give me long, detailed answers."


def insights(assistant):
    return assistant.memory.browse(Filter(kind="insight"))


def test_occasions_are_counted_and_added_up_and_a_refused_insight_stays_away(assistant, engine, sleep_on):
    runs = ["I ran 5 km.", "I ran 7.5 km.", "I ran 6 km."]
    engine.sleep_answers |= {("learn", said): f"{said} | running" for said in runs}
    sleep_on(*runs[:2])
    assert insights(assistant) == []
    sleep_on(runs[2])
    [insight] = insights(assistant)
    assert insight.text == "Running: 3 times from 10 January 2025 to 10 March 2025. That makes 18.5 km in all."
    assert texts(assistant.memory.details(insight.id).sources) == runs

    assistant.memory.act(insight.id, "reject")
    assistant.sleep.discard_derived()
    list(assistant.sleep.run())
    assert insights(assistant) == []


def test_a_rise_is_worked_out_and_lapses_with_its_fact(assistant, sleep_on):
    sleep_on("My rent is £800 a month.", "My rent is now £900 a month.")
    assert texts(insights(assistant)) == [
        "“My rent is now £900 a month.” That is +12% against the £800 of 10 January 2025."
    ]
    sleep_on("My rent is now £990 a month.")
    [insight] = insights(assistant)
    assert "+10%" in insight.text


def test_a_guests_allergy_and_a_full_day_are_pointed_out(assistant, sleep_on):
    today = now()
    day, at = f"{(today + timedelta(9)).day} {today + timedelta(9):%B}", today.isoformat()
    said = ["My aunt Oda is allergic to eggs.", f"My aunt Oda is coming on {day}.", f"My driving test is on {day}."]
    sleep_on(*(line(text, at=at, conversation=text) for text in said))
    quoted = [[text for text in said if text in insight.text] for insight in insights(assistant)]
    assert sorted(quoted) == [said[:2], said[1:]]


def test_the_profile_holds_people_and_tastes_and_no_event(assistant, sleep_on):
    sleep_on(
        "My wife is called Ilse.", "I sprained my ankle yesterday.", "I love jazz.", "My aunt Oda repairs old clocks."
    )
    assert texts(assistant.memory.profile()) == ["My wife is called Ilse.", "I love jazz."]


def test_the_profile_holds_who_the_user_is_now(assistant, engine, sleep_on):
    sleep_on(
        "I live in Cork.", "I am allergic to sesame.", "My aunt is a vegan.", "I moved to Galway.", "I play tennis."
    )
    assert texts(assistant.memory.profile()) == ["I am allergic to sesame.", "I moved to Galway."]
    say(assistant, "Hello")
    assert "Galway" in engine.prompts[-1][0].text


def test_a_town_with_an_everyday_name_is_a_home_and_a_teacher_is_no_student(assistant, sleep_on):
    sleep_on("We moved to Bath.", "I teach French at a college.", "We moved to Teams last year.")
    assert [(fact.attribute, fact.text) for fact in assistant.memory.profile()] == [
        ("home", "We moved to Bath."),
        ("occupation", "I teach French at a college."),
    ]


def test_a_preference_holds_from_the_very_next_reply_and_follows_changes(assistant, engine):
    assert SHORT in only(assistant.chat.ask(Question(SHORT)), Notice).text
    say(assistant, "Why is the sky blue?", "c")
    assert SHORT in engine.prompts[-1][0].text
    say(assistant, "Always use metric units.", "c")
    say(assistant, LONG, "c")
    assert SHORT not in engine.prompts[-1][0].text
    list(assistant.sleep.run())
    assert set(texts(assistant.memory.profile())) == {LONG, "Always use metric units."}
    reply = say(assistant, "Should answers be short?")
    assert SHORT not in texts(assistant.memory.details(reply.id).sources)


def test_a_one_off_wish_is_no_preference(assistant):
    say(assistant, "Make that shorter.")
    assert assistant.memory.profile() == []


def test_the_reason_for_a_preference_is_a_fact_too(assistant, engine, sleep_on):
    said = "Please keep your answers short from now on, I have migraines."
    engine.sleep_answers["learn", said] = "I have migraines."
    sleep_on(said)
    assert texts(assistant.memory.profile()) == ["Please keep your answers short from now on", "I have migraines."]
