import pytest

from tests.support import facts, line, monthly, texts

DOUBTFUL = ("I drive a Skoda.", "I drive a Mazda.")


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
        ("My niece Alba is on the sales team.", "My niece Alba has been transferred to the design team."),
        ("My thesis is due on 20 March.", "My thesis deadline was extended to 9 April."),
        ("I take 10 mg of lisinopril.", "The doctor put me on 20 mg of lisinopril instead."),
        ("I take 10 mg of ramipril for my heart.", "The consultant increased my ramipril to 15 mg."),
        ("I now live in Cork.", "We moved to a cottage in Sligo."),
        ("My manager is Ruben.", "My new manager is Alba."),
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
        ("I take 5 mg of amlodipine.", "I also take 40 mg of atorvastatin now."),
        ("My favourite poet is Heaney.", "My favourite film is Alien."),
        ("I take 50 mg of sertraline daily.", "I also take 5 mg of amlodipine daily."),
        ("My parrot is called Biscuit.", "My lizard is called Rocco."),
        ("My parrot eats sunflower seeds.", "My parrot is called Biscuit and sleeps in the barn."),
        ("I can't beat a good polka.", "I can't stand turnips."),
        ("We call the job Project Tern.", "The Tern deadline was pushed to 9 April."),
        ("Room 12 is my studio.", "Room 14 is my store."),
        ("My 2022 bonus was 400.", "My 2023 bonus was 900."),
        ("I ran 5 km.", "I ran 8 km."),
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
        ("I take 50mg of sertraline.", "oops its 25mg not 50", "I take 25mg of sertraline."),
        ("My son Luc is 8.", "9 sorry, he would be furious", "My son Luc is 9."),
        ("My locker number is 214.", "Sorry, I meant 241.", "My locker number is 241."),
    ],
)
def test_a_correction_mends_the_fact(assistant, sleep_on, slip, correction, mended):
    sleep_on(line(slip), line(correction, at="2025-03-01T09:01:00"))
    assert mended in texts(facts(assistant))
    assert texts(facts(assistant, "past")) == [slip]


def test_in_doubt_both_stay_and_the_user_is_asked_once(assistant, sleep_on):
    sleep_on(*DOUBTFUL)
    assert len(facts(assistant)) == 2
    question = assistant.sleep.open_question()
    assert (question.record.text, question.other.text) == DOUBTFUL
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


def test_a_correction_waits_for_the_slip_to_be_read(assistant, sleep_on):
    slip = line("The vet gave Pudding 50mg of gabapentin.", at="2025-01-01T09:00:00", conversation="old")
    others = [monthly(f"I am allergic to additive E{200 + number}.", 2) for number in range(30)]
    sleep_on(slip, *others, monthly("Sorry, I was wrong: my cat's gabapentin is 25mg, not 50.", 3))
    assert slip["text"] not in texts(facts(assistant))


@pytest.mark.parametrize(
    ("trusted", "answer", "current"),
    [(True, "replaces", 1), (True, "both", 2), (True, "banana", 2), (False, "replaces", 2)],
)
def test_the_model_settles_a_doubt_only_if_its_profile_trusts_it(assistant, engine, sleep_on, trusted, answer, current):
    engine.changes["judges_changes"] = trusted
    engine.sleep_answers["judge", f"Old: {DOUBTFUL[0]}\nNew: {DOUBTFUL[1]}"] = answer
    sleep_on(*DOUBTFUL)
    assert len(facts(assistant)) == current
    assert bool(assistant.sleep.open_question()) == (not trusted or answer == "banana")
