import pytest

from tests.support import facts, line, monthly, texts


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Cork.", "I moved to Galway."),
        ("I live in Cork.", "I live in Galway."),
        ("I work at Eastgate College.", "I now work for Marzipan Logistics."),
        ("I do judo.", "I gave up judo."),
        ("I smoke cigars.", "I don't smoke any more."),
        ("I love liquorice.", "I hate liquorice now."),
        ("My dentist is Dr Amari.", "My dentist is Dr Holt."),
        ("My rent is 700 a month.", "My rent is now 780 a month."),
        ("My son Luc is 8 years old.", "My son Luc turned 9."),
        ("I bank with Monzo.", "I switched from Monzo to Starling."),
    ],
)
def test_the_old_fact_becomes_past(assistant, sleep_on, old, new):
    sleep_on(old, new)
    [before], [after] = facts(assistant, "past"), facts(assistant)
    assert (before.text, after.text) == (old, new)
    assert (before.since.month, before.until, before.replaced_by) == (1, after.at, after.id)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I am allergic to sesame.", "I am allergic to penicillin."),
        ("I speak Irish.", "I speak Polish."),
        ("I live in Cork.", "I might move to Galway."),
        ("I live in Cork.", "My aunt moved to Galway."),
        ("I live in Cork.", "I moved to Galway in 2009."),
        ("I work at Eastgate College.", "I also work at Marzipan Logistics."),
        ("I do judo.", "I gave up fencing."),
        ("My phone is a Fairphone.", "I cracked my phone screen."),
        ("I take 5 mg of amlodipine.", "I now take 40 mg of atorvastatin."),
    ],
)
def test_both_stay(assistant, sleep_on, old, new):
    sleep_on(old, new)
    assert texts(facts(assistant)) == [old, new]


def test_order_is_by_when_it_was_said(assistant, sleep_on):
    sleep_on(monthly("I moved to Galway.", 6))
    sleep_on(monthly("I live in Cork.", 2))
    assert texts(facts(assistant)) == ["I moved to Galway."]
    sleep_on(monthly("I live in Cork.", 1), monthly("I moved to Cork.", 9))
    assert texts(facts(assistant)) == ["I moved to Cork."]


@pytest.mark.parametrize(
    ("slip", "correction", "mended"),
    [
        ("My uncle Fabien is a baker.", "Oops, his name is Fabian, not Fabien.", "My uncle Fabian is a baker."),
        ("My uncle Fabien is a baker.", "*Fabian", "My uncle Fabian is a baker."),
        ("My locker number is 214.", "Sorry, I meant 241.", "My locker number is 241."),
    ],
)
def test_a_correction_mends_the_fact(assistant, sleep_on, slip, correction, mended):
    sleep_on(line(slip), line(correction, at="2025-03-01T09:01:00"))
    assert mended in texts(facts(assistant))
    assert texts(facts(assistant, "past")) == [slip]


def test_in_doubt_both_stay_and_the_user_is_asked_once(assistant, sleep_on):
    sleep_on("I drive a Skoda.", "I drive a Mazda.")
    assert len(facts(assistant)) == 2
    question = assistant.sleep.open_question()
    assert (question.record.text, question.other.text) == ("I drive a Skoda.", "I drive a Mazda.")
    assistant.memory.act(question.record.id, "end")
    assert texts(facts(assistant)) == ["I drive a Mazda."]
    assert assistant.sleep.open_question() is None


@pytest.mark.parametrize(
    ("said", "remark"),
    [
        ("I live in Cork.", "Actually my aunt lives in Galway."),
        ("I have 2 children.", "I can't wait, only 5 days until my holiday."),
        ("I am allergic to penicillin.", "Sorry, I am not allergic to nuts, by the way."),
    ],
)
def test_a_remark_is_no_correction(assistant, sleep_on, said, remark):
    sleep_on(line(said), line(remark, at="2025-03-01T09:01:00"))
    assert said in texts(facts(assistant))
