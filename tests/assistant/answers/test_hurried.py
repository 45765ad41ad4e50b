"""News that is typed with no subject, capital or apostrophe, and what is later asked about it."""

from datetime import date
from threading import Event

import pytest

from assistant import Offered
from assistant.chat.writer import ADMISSION
from assistant.inference.punctuation import punctuated
from assistant.language.follow_ups import standing_alone
from assistant.language.times.dates import days_named, mentions
from assistant.language.times.periods import with_dates_spelt_out
from assistant.sleep.tidying import tidied
from tests.support import facts, given_in, only, reply_in, say, texts

NEWS = "live in oswestry w my husband huw and our whippet flo"


@pytest.mark.parametrize(
    "news",
    [
        NEWS,
        "also 40 quid on a new wheelbarrow",
        "torch is in the tin on the landing",
        "garage rang mot moved to thurs 7 jan",
    ],
)
@pytest.mark.parametrize("draft", ["I've added that to your list.", "I don't have any information about that."])
def test_news_gets_no_claim_admission_or_lecture(turn, news, draft):
    assert reply_in(turn(news, draft)) == "All right."


@pytest.mark.parametrize(
    ("news", "question", "draft", "reply"),
    [
        (NEWS, "where do i live", "You live in Oswesty.", "You live in Oswestry."),
        (NEWS, "where do i live", "I apologize for the confusion. You live in Oswestry.", "You live in Oswestry."),
        ("married to saskia, 2 kids, roos 7 and daan 4", "how old is daan", "Daan is 4 years old.", None),
        ("married to saskia, 2 kids, roos 7 and daan 4", "whats my wife called", "Your wife is called Saskia.", None),
        ("mums 60th is on 4 may, shes in bodmin", "where does my mum live", "Your mum lives in Bodmin.", None),
        ("locker code at the baths is 5182", "whats my locker code", "Your locker code is 5182.", None),
        ("eye test is 9 jan at 8.40am", "what time is my eye test", "Your eye test is at 8:40 AM.", None),
        ("col owes me 40", "who owes me money", "Col owes you $40.", "Col owes you 40."),
    ],
)
def test_a_right_answer_passes_in_the_users_spelling(turn, news, question, draft, reply):
    turn(news)
    assert reply_in(turn(question, draft)) == (reply or draft)


@pytest.mark.parametrize(
    ("news", "question", "draft"),
    [
        ("married to saskia, 2 kids, roos 7 and daan 4", "how old is daan", "Daan is 7 years old."),
        ("my sister is married to jo", "whats my wife called", "Your wife is called Jo."),
        (NEWS, "whats my cat called", "Your cat is called Flo."),
        ("mums 60th is on 4 may", "when is my eye test", "Your eye test is on 4 May."),
    ],
)
def test_a_wrong_one_does_not(turn, news, question, draft):
    turn(news)
    assert reply_in(turn(question, draft)) != draft


def test_a_question_neither_answers_nor_replaces_anything(turn):
    for text in (NEWS, "morning, where do i live"):
        turn(text)
    assert given_in(turn("where do i live")) == NEWS


def test_the_model_is_not_shown_the_admissions_that_it_would_imitate(turn, engine):
    turn(NEWS, conversation="c")
    assert reply_in(turn("whats my blood group", conversation="c")) == ADMISSION
    turn("where do i live", conversation="c")
    assert (NEWS in engine.last_prompt, ADMISSION in engine.last_prompt) == (True, False)
    turn("whats my blood group", conversation="c")
    turn("its o negative", conversation="c")
    assert ADMISSION in engine.last_prompt


def test_all_that_is_known_is_listed_by_code_with_its_slips_put_right(turn, engine):
    for text in (NEWS, "the grant report is due 14 feb", "sorry i meant 21 feb", "thanks", "why is the sky blue"):
        turn(text)
    asked = len(engine.prompts)
    _, _, *lines = reply_in(turn("what do u know about me")).splitlines()
    assert (lines, len(engine.prompts)) == ([f"- {NEWS}", "- the grant report is due 21 feb"], asked)
    assert reply_in(turn("tell me about my family")).splitlines()[2:] == [f"- {NEWS}"]


def test_a_client_is_listed_nothing_private(assistant, turn):
    turn(NEWS)
    turn("i take sertraline every morning", private=True)
    reply = reply_in(turn("what do u know about me", client="editor"))
    assert (NEWS in reply, "sertraline" in reply) == (True, False)


def test_an_account_of_a_week_that_strays_gives_way_to_a_list(turn):
    turn("swam 30 lengths this morning")
    assert reply_in(turn("sum up my week", "You swam 30 lengths.")) == "You swam 30 lengths."
    strayed = reply_in(turn("sum up my week", "You swam, and helped a friend to paint a kitchen."))
    assert strayed.splitlines()[2:] == ["- swam 30 lengths this morning"]


def test_a_days_spending_is_added_up(turn):
    for text in ("spent 62 on petrol this morning", "spent 18 on seed potatoes today"):
        turn(text)
    assert reply_in(turn("how much did i spend today", "How much did I spend today?")).startswith("80\n")


@pytest.mark.parametrize(
    ("said", "proposal", "learnt"),
    [
        ("live in oswestry", "I live in Oswesty, Wales.", "I live in Oswestry."),
        ("shed key is under the mat", "Shedkey is under the mat.", "Shed key is under the mat."),
        ("drive a milk tanker out of hull", "He drives a milk tanker.", "I drive a milk tanker."),
        ("my boss is gwen ash", "My boss is Gwendolyn Ash.", "My boss is Gwen Ash."),
        ("mot for the corsa is 12 march", "The Corsa is on March 12.", "Mot for the corsa is 12 march."),
        ("col owes me 40 from poker", "Col owes me 400 dollars.", "Col owes me 40 from poker."),
    ],
)
def test_sleep_keeps_to_what_was_typed(assistant, engine, said, proposal, learnt):
    say(assistant, said)
    engine.sleep_answers["learn", said] = proposal
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == [learnt]


@pytest.mark.parametrize(
    ("said", "proposal", "unwanted"),
    [
        ("doctor doesnt think i have diabetes", "I have diabetes.", "I have diabetes."),
        ("sorry 74 not 47", "I'm sorry, 74 not 47.", "I'm sorry, 74 not 47."),
        ("odile is pregnant", "She is pregnant.", "I am pregnant."),
        ("odile drives a bus", "She drives a bus.", "I drive a bus."),
    ],
)
def test_sleep_gives_the_user_nothing_that_is_not_theirs(assistant, engine, said, proposal, unwanted):
    say(assistant, said)
    engine.sleep_answers["learn", said] = proposal
    list(assistant.sleep.run())
    assert unwanted not in texts(facts(assistant))


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("im australian", "I am from Australia."),
        ("i live in manchster", "I live in Manchester."),
        ("i have a son, will", "I have a son, Will."),
        ("dentist in hull thurs", "I see the dentist in Hull, Thursday."),
    ],
)
def test_a_right_name_is_left_alone(source, line):
    assert tidied(line, source) == line


def test_a_slip_is_put_right_in_the_words_that_its_fact_dropped(assistant, engine, turn):
    for text in ("mot for the corsa is 12 march", "oops 13 march"):
        turn(text)
    engine.sleep_answers["learn", "mot for the corsa is 12 march"] = "The Corsa is on March 12."
    list(assistant.sleep.run())
    given = given_in(turn("when is the mot"))
    assert ("13" in given, "12" in given) == (True, False)


@pytest.mark.parametrize("words", ["cancel the roofers thing", "drop the bottles one"])
def test_a_reminder_is_cancelled_by_a_loose_name(assistant, words):
    say(assistant, "remind me tomorrow at 9 to ring the roofers about the bottles")
    say(assistant, words)
    assert assistant.reminders.upcoming() == []


def test_an_offer_names_the_plan_and_no_other_news(turn):
    offer = only(turn("my sister nia is coming on the 9th of jan, she lives in bangor"), Offered).text
    assert offer.startswith("Shall I remind you? my sister nia is coming, on ")


def test_a_weekday_before_a_date_is_no_day_of_its_own():
    spelt = with_dates_spelt_out("The mot has moved to Thursday, January 7.", date(2026, 12, 31))
    assert spelt == "The mot has moved to Thursday, January 7 (7 January 2027)."


def test_a_question_about_the_children_heeds_an_allergy_and_starts_no_list(turn):
    turn("Daan is allergic to sesame.")
    events = turn("next door is bringing hummus n tahini is that ok for my kids", "Yes, serve the tahini.")
    assert "Careful with this advice" in reply_in(events)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("boiler has been broken since 19 dec, fitter is ola shes coming 5 jan", ["2026-12-19", "2027-01-05"]),
        ("grans 80th is 23 jan were doing lunch", ["2027-01-23"]),
        ("we got married on 23 jan, it is still my best day", ["2026-01-23"]),
    ],
)
def test_a_past_verb_does_not_put_another_clauses_day_in_the_past(said, days):
    assert [mention.iso for mention in mentions(said, date(2026, 12, 31))] == days


@pytest.mark.parametrize(
    ("when", "due"),
    [
        ("that morning at 8", "Friday 23 January 2026 at 08:00"),
        ("a week before that at 10am", "Friday 16 January 2026 at 10:00"),
        ("the night before at 7pm", "Thursday 22 January 2026 at 19:00"),
    ],
)
def test_a_reminder_takes_its_day_from_the_message_before(turn, when, due):
    assert "No reminder is set" in reply_in(turn(f"remind me {when} to order the cake", conversation="alone"))
    turn("grans 80th is 23 jan", conversation="c")
    assert due in reply_in(turn(f"remind me {when} to order the cake", conversation="c"))


def test_one_message_adds_to_a_list_and_takes_off_it(turn):
    turn("put napkins on my shopping list")
    reply = reply_in(turn("add ginger beer to the list and take off napkins"))
    assert reply == "Added to your shopping list: ginger beer\nTicked off: napkins"


@pytest.mark.parametrize(
    ("news", "draft", "reply"),
    [
        ("sent gus 130 btw", "Gus sent 130.", "All right."),
        ("her number is 555 0192", "That's correct.", "All right."),
        ("the quiz is off by the way", "Here's a friendly note for Ola:", "All right."),
        ("hes staying 3 weeks", "That is about 42 days.", "All right."),
        ("our old cat died today", "I'm sorry your cat died. Cats live for 40 years.", "I'm sorry your cat died."),
        (
            "got the job in derby",
            "Congratulations on the job in Derby! I'll note it.",
            "Congratulations on the job in Derby!",
        ),
    ],
)
def test_news_gets_a_word_and_is_not_retold(turn, news, draft, reply):
    assert reply_in(turn(news, draft)) == reply


def test_news_does_not_get_the_last_reply_again(turn):
    turn("im ola and i keep a bakery in hull", "Welcome aboard, Ola.", "c")
    assert reply_in(turn("my husband is huw", "Welcome aboard, Ola.", "c")) == "All right."


def test_an_answer_to_the_models_question_gets_a_whole_reply(turn):
    turn("what could i cook tonight", "What do you have in?", "c")
    draft = "Make a frittata. It takes 20 minutes."
    assert reply_in(turn("got eggs and some leeks", draft, "c")) == draft


def test_the_model_is_shown_no_report_or_correction_that_it_could_copy(turn, engine):
    turn("remind me friday at 9 to oil the gate", conversation="c")
    turn("cancel the gym", "Sure. I've cancelled it for you.", "c")
    turn("what oil is best for that", conversation="c")
    assert "oil the gate" in engine.last_prompt
    assert "Reminder set" not in engine.last_prompt
    assert "not changed" not in engine.last_prompt


@pytest.mark.parametrize(
    ("old", "new", "question", "stale", "fresh"),
    [
        (
            "roofer is tadeusz hes coming 12 jan",
            "tadeusz rang hes now coming 15 jan insted",
            "what day is the roofer coming",
            "The roofer is coming on 12 January 2026.",
            "15 jan",
        ),
        (
            "my sister zofia is going to swim with me, she stays in hexham",
            "zofia has moved to alnwick actually",
            "where does my sister stay",
            "Your sister stays in Hexham.",
            "alnwick",
        ),
        (
            "got 31 booked for the lunch sitting and 58 for the evening one",
            "sorry typo evening one is 85",
            "how many are booked for the evening sitting",
            "You have 58 booked for the evening sitting.",
            "85",
        ),
    ],
)
def test_an_answer_that_later_news_has_changed_is_not_given_alone(turn, old, new, question, stale, fresh):
    turn(old)
    turn(new)
    assert fresh in reply_in(turn(question, stale)).lower()


def test_a_change_to_another_matter_leaves_the_answer(turn):
    turn("roofer is tadeusz hes coming 12 jan")
    turn("choir is now on 15 jan insted")
    draft = "The roofer is coming on 12 January 2026."
    assert reply_in(turn("what day is the roofer coming", draft)) == draft


def test_a_filler_in_the_question_does_not_fail_the_day(turn):
    turn("night school starts march 9 and goes 6 weeks")
    draft = "School starts again on 9 March 2026."
    assert reply_in(turn("when does school start again", draft)) == draft


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("chalet is 12 to 17 june", ["2026-06-12", "2026-06-17"]),
        ("hes off from 2 feb and back on the 11th", ["2026-02-02", "2026-02-11"]),
        ("away 28 to 3 may", ["2026-04-28", "2026-05-03"]),
        ("away 15 to 24 dec", ["2025-12-15", "2025-12-24"]),
        ("my date of birth is 3 may 1990 and the party is on the 28th", ["1990-05-03", "2025-12-28"]),
        ("dentist is 7.30 - 12 may", ["2026-05-12"]),
        ("viewing moved from 5 to 9 may", ["2026-05-09"]),
        ("he comes on sun and leaves tues", ["2025-12-21", "2025-12-23"]),
        ("i sat in the sun", []),
        ("i work mon-fri", []),
    ],
)
def test_both_ends_of_a_spell_are_read(said, days):
    assert [day.isoformat() for day in days_named(said, date(2025, 12, 20))] == days


@pytest.mark.parametrize(
    ("before", "question", "alone"),
    [
        ("what did i pay for the insurance", "who is it with", "who is the insurance with"),
        ("mums lunch has moved", "how many days til her bday", "how many days til my mum's bday"),
        ("what did i pay for the insurance", "why is it raining", "why is it raining"),
    ],
)
def test_a_pronoun_takes_its_thing_from_the_message_before(before, question, alone):
    assert standing_alone(question, before, date(2025, 12, 20)) == alone


def test_sleep_reads_a_run_on_with_its_stops(assistant, engine):
    typed, written = (
        "our roofer is tadeusz hes coming on the 12th of jan",
        "Our roofer is Tadeusz. He's coming on the 12th of Jan.",
    )
    engine.changes = {"punctuates": True}
    engine.sleep_answers["punctuate", typed] = written
    engine.sleep_answers["learn", written] = "Our roofer is Tadeusz. | roofer\nThe roofer is tading. | roofer"
    say(assistant, typed)
    list(assistant.sleep.run())
    assert texts(facts(assistant)) == ["Our roofer is Tadeusz."]


def test_a_model_that_changes_a_word_does_not_punctuate(engine):
    typed = "our roofer is tadeusz hes coming on the 12th of jan"
    engine.changes = {"punctuates": True}
    engine.sleep_answers["punctuate", typed] = "Our roofer is Tadeusz. He's not coming on the 12th of Jan."
    assert punctuated(typed, engine, Event()) == typed


@pytest.mark.parametrize(
    ("said", "question", "draft"),
    [
        (["new vet is oksana", "her number is 555 0142"], "whats oksanas number", "Oksana's number is 555 0142."),
        (["idris starts rugby soon", "hes a size 6 now"], "what size is idris", "Idris is a size 6."),
    ],
)
def test_a_pronoun_is_read_with_the_message_before_it(turn, said, question, draft):
    for text in said:
        turn(text, conversation="c")
    events = turn(question, draft)
    assert reply_in(events) == draft
    assert ". ".join(said) in given_in(events)


def test_a_pronoun_is_not_joined_to_somebody_named_earlier(turn):
    for text in ("new vet is oksana", "met a plumber called wendell", "his number is 555 0142"):
        turn(text, conversation="c")
    assert not any("oksana" in each and "555" in each for each in given_in(turn("whats oksanas number")).splitlines())


def test_the_day_of_another_matter_is_not_given(turn):
    for text in ("christening is sometime in spring", "its march 9th, hell be 21"):
        turn(text)
    assert "is on 9 March" not in reply_in(turn("whens the christening", "The christening is on 9 March 2026."))


@pytest.mark.parametrize("sleeps", [False, True])
def test_a_day_is_put_right_by_its_ordinal(assistant, turn, sleeps):
    turn("the christening is 14 august in bodmin")
    list(assistant.sleep.run() if sleeps else ())
    correction = turn("got the date wrong btw the christening is the 21st not 14th")
    assert not any(isinstance(event, Offered) for event in correction)
    assert "21st august" in given_in(turn("whens the christening")).lower()


@pytest.mark.parametrize(
    ("said", "month"),
    [
        ("col owes me 40 from november", "2025-11"),
        ("rent is 900 from march", "2026-03"),
        ("rent will be 900 from november", "2026-11"),
    ],
)
def test_from_a_month_that_has_just_gone_looks_back(said, month):
    assert [each.iso for each in mentions(said, date(2025, 12, 20))] == [month]


def test_a_currency_is_not_guessed_in_words(turn):
    turn("col owes me 40")
    assert reply_in(turn("how much does col owe me", "Col owes you 40 pounds.")) == "Col owes you 40."


@pytest.mark.parametrize("draft", ["You're feeling grateful.", "It seems like you mean an event."])
def test_a_reply_to_news_does_not_tell_the_user_how_they_are(turn, draft):
    assert reply_in(turn("im off to the allotment", draft)) == "All right."


def test_sympathy_may_be_given_twice(turn):
    turn("my back is sore", "I'm sorry to hear that.", "c")
    assert (
        reply_in(turn("my dad died", "I'm sorry to hear about your dad.", "c")) == "I'm sorry to hear about your dad."
    )


def test_an_earlier_admission_is_not_there_for_the_model_to_copy(turn, engine):
    for text in ("evening all", "whats my van reg", "no worries its on the insurance", "write 2 lines for a card"):
        turn(text, conversation="c")
    assert ADMISSION not in [each.text for each in engine.prompts[-1]]


@pytest.mark.parametrize(
    ("typed", "claim"),
    [
        ("babys name is femi", "My name is Femi."),
        ("hes a maths tutor at the college", "I am a maths tutor."),
        ("her birthday is 4 may", "My birthday is 4 May."),
        ("its march 9th", "It's March 9th."),
        ("hell be 21", "Hell be 21."),
        ("the engineer is gethin", "The engineer is getting ready."),
    ],
)
def test_sleep_keeps_no_claim_that_has_lost_its_person(assistant, engine, typed, claim):
    engine.sleep_answers["learn", typed] = f"{claim} | news"
    say(assistant, typed)
    list(assistant.sleep.run())
    assert ("learn", typed) in engine.sleep_calls
    assert claim not in texts(facts(assistant))


@pytest.mark.parametrize(
    ("typed", "claim"),
    [("my daugther is 5", "My daughter is 5."), ("diabetes medication is metformin", "My medication is metformin.")],
)
def test_a_slip_or_a_word_in_s_is_no_other_person(assistant, engine, typed, claim):
    engine.sleep_answers["learn", typed] = f"{claim} | news"
    say(assistant, typed)
    list(assistant.sleep.run())
    assert claim in texts(facts(assistant))


@pytest.mark.parametrize("said", ["we spent 20 on sun cream", "my last SAT score", "i work tues to sat"])
def test_a_short_weekday_that_is_another_word_is_no_day(said):
    assert days_named(said, date(2025, 12, 20)) == []


def test_a_guests_allergy_that_was_just_told_limits_the_advice(turn):
    turn("my sons girlfriend noor is coming for dinner", conversation="c")
    turn("shes allergic to walnuts", conversation="c")
    assert "Careful with this advice" in reply_in(turn("what could i cook thats easy", "Try a walnut salad.", "c"))


def test_a_yes_to_a_food_that_is_ruled_out_gets_a_warning(turn):
    turn("im allergic to nuts")
    assert "Careful" in reply_in(
        turn("is marzipan ok to put on the cake", "Yes, it is safe for people with allergies.")
    )


def test_a_child_is_not_taken_for_a_pet(assistant, engine, turn):
    typed = "my daughter Sorrel is 4 and won't stop barking at the postman"
    engine.sleep_answers["learn", typed] = "My daughter Sorrel is 4. | age\nSorrel won't stop barking. | pet | Sorrel"
    turn(typed)
    list(assistant.sleep.run())
    assert [fact.attribute for fact in facts(assistant) if "barking" in fact.text] == ["pet"]
    assert "name is Sorrel" not in reply_in(turn("What is my dog called?", "Your dog's name is Sorrel."))


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        ("I was born in Cork but I live in Bath.", ["I was born in Cork.", "I live in Bath."]),
        ("I'm Odile, a potter at Kiln Lane.", ["I'm Odile.", "I'm a potter at Kiln Lane."]),
        ("I own a red kayak and I keep it in Bath.", ["I own a red kayak and I keep it in Bath."]),
    ],
)
def test_two_facts_in_one_claim_are_kept_apart(assistant, engine, claim, parts):
    engine.sleep_answers["learn", claim] = f"{claim} | news"
    say(assistant, claim)
    list(assistant.sleep.run())
    assert sorted(texts(facts(assistant))) == sorted(parts)
