from assistant import Filter, Notice, Question
from tests.support import only, say, texts

SPORTS = ["I play tennis.", "I play football.", "I collect stamps."]
SHORT, LONG = "Please keep your answers short from now on.", "From now on give me long, detailed answers."


def insights(assistant):
    return assistant.memory.browse(Filter(kind="insight"))


def test_an_insight_needs_several_facts_and_a_refused_one_stays_away(assistant, engine, sleep_on):
    engine.sleep_answers["reflect", "\n".join(SPORTS)] = "I play sports.\nI am rich.\nI collect things."
    sleep_on(*SPORTS)
    [insight] = insights(assistant)
    assert (insight.text, texts(assistant.memory.details(insight.id).sources)) == ("I play sports.", SPORTS[:2])

    assistant.memory.act(insight.id, "reject")
    assistant.sleep.discard_derived()
    list(assistant.sleep.run())
    assert insights(assistant) == []


def test_the_profile_holds_who_the_user_is_now(assistant, engine, sleep_on):
    sleep_on("I live in Cork.", "I am allergic to sesame.", "My aunt is a vegan.", "I moved to Galway.", SPORTS[0])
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
    engine.sleep_answers["split", said] = "I have migraines."
    sleep_on(said)
    assert texts(assistant.memory.profile()) == ["Please keep your answers short from now on", "I have migraines."]
