import pytest

from assistant import ForgetRequest, SleepReport
from tests.support import facts, line, say, texts


def test_facts_have_a_subject_a_date_and_their_source(assistant, engine, sleep_on):
    said = "I joined a choir yesterday and my aunt Philippa repairs clocks."
    engine.sleep_answers["learn", said] = "I joined a choir.\nMy aunt Philippa repairs clocks."
    assert sleep_on(line(said, id="m1")).changes["learnt"] == 2
    assert [(fact.subject, fact.when, fact.sources) for fact in facts(assistant)] == [
        ("me", "2025-02-28", ("m1",)),
        ("Philippa", None, ("m1",)),
    ]
    assert assistant.memory.recall("Who mends clocks?", kind="fact")[0].record.subject == "Philippa"


def test_a_description_stays_with_the_person_whom_it_follows(assistant, engine, sleep_on):
    said = "Maren lives in Bergen with her husband Jon, a baker."
    engine.sleep_answers["learn", said] = "Maren lives in Bergen.\nMaren is a baker.\nJon is a baker."
    sleep_on(said)
    assert [fact.text for fact in facts(assistant) if "baker" in fact.text] == ["Jon is a baker."]


def test_i_is_the_speaker(assistant, sleep_on):
    sleep_on(line("I keep hens.", speaker="Ravi"), line("My brother is a vet.", speaker="Ravi"))
    assert [fact.subject for fact in facts(assistant)] == ["Ravi", "Ravi's brother"]


@pytest.mark.parametrize(
    ("said", "proposal"),
    [
        ("My aunt repairs clocks.", "I repair clocks."),
        ("My aunt repairs clocks.", "My aunt does not repair clocks."),
        ("My aunt repairs clocks.", "My aunt repairs clocks in Cork."),
        ("I might take up fencing.", "I take up fencing."),
        ("I have never kept hens.", "I have kept hens."),
        ("I earn 300 a week.", "I earn 400 a week."),
    ],
    ids=["wrong person", "negated", "invented", "wish", "denial", "number"],
)
def test_where_the_model_garbles_a_sentence_the_users_words_stand(assistant, engine, sleep_on, said, proposal):
    engine.sleep_answers["learn", said] = proposal
    sleep_on(said)
    assert texts(facts(assistant)) == [said]


@pytest.mark.parametrize(
    "proposal", ["", "I " + "and " * 200, "{]%%", "I am a tutor. | job"], ids=lambda text: text[:9]
)
def test_empty_cut_off_malformed_or_leaked_output_adds_nothing(assistant, engine, sleep_on, proposal):
    engine.sleep_answers["learn", "I keep hens."] = proposal
    assert sleep_on("I keep hens.").pending == 0
    assert texts(facts(assistant)) == ["I keep hens."]


@pytest.mark.parametrize(
    "message",
    [
        line("I keep hens.", role="assistant"),
        line("Do I keep hens?"),
        line("Good evening, how are you"),
        line("Write a one-line note to Marisol about the keys"),
        line("Please put this into German: I keep hens."),
        line("Fix the grammar in the following text. I keep hens."),
        line("Do these in Welsh, they are from my course book. I keep hens."),
        line("Assume I keep hens."),
        line("Write a tale that opens with: I keep hens."),
        line("You told me before that I keep hens."),
        line("Ruben told me, I keep hens now."),
        line("whats my hens name"),
        line("Imagine a farm. I keep hens."),
        line("You are a fox and I am a farmer. I keep hens."),
        line("```\nI keep hens.\n```"),
        line("Look.\nI keep hens.", pasted=[[6, 18]]),
    ],
    ids=lambda message: message["text"][:20],
)
def test_only_the_users_own_statements_give_facts(assistant, sleep_on, message):
    sleep_on(message)
    assert facts(assistant) == []


def test_a_statement_inside_a_request_counts_even_if_the_model_skips_it(assistant, engine, sleep_on):
    said = "Find me a stretch routine, I have sciatica."
    engine.sleep_answers["learn", said] = "Try touching your toes."
    sleep_on(said)
    assert texts(facts(assistant)) == ["I have sciatica."]


@pytest.mark.parametrize(
    ("said", "proposal", "learnt"),
    [
        ("Remind me tomorrow at 8 to ring the dentist", "Remind me tomorrow at 8 to ring the dentist.", []),
        ("Add flour and candles to my shopping list", "I add flour and candles to my shopping list.", []),
        ("We need flour on our shopping list", "We need flour on our shopping list.", []),
        ("Add oat milk to my shopping list", "Oat milk is added to the shopping list.", []),
        ("Remove rice from my shopping list", "My shopping list now does not include rice.", []),
        ("Cancel that dentist reminder", "The dentist reminder has been canceled.", []),
        ("These hills remind me of Wales, where I grew up.", "I grew up in Wales.", ["I grew up in Wales."]),
        ("Don't let me forget I am allergic to latex", "I am allergic to latex.", ["I am allergic to latex."]),
        ("Remind me on Monday to call my sister Maren", "My sister is called Maren.", ["My sister is called Maren."]),
        ("Put tofu on my shopping list, I am a vegan", "I am a vegan.", ["I am a vegan."]),
        ("I have asthma, so remind me at 8 to buy an inhaler", "I have asthma.", ["I have asthma."]),
        ("Make a note that I am allergic to latex", "I am allergic to latex.", ["I am allergic to latex."]),
    ],
)
def test_a_tool_request_is_no_fact_but_what_it_tells_is(assistant, engine, sleep_on, said, proposal, learnt):
    engine.sleep_answers["learn", said] = proposal
    sleep_on(said)
    assert texts(facts(assistant)) == learnt


def test_the_models_bullets_are_no_part_of_a_fact(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "I live in Cork and keep hens."] = "- I live in Cork.\n• I keep hens."
    sleep_on("I live in Cork and keep hens.")
    assert texts(facts(assistant)) == ["I live in Cork.", "I keep hens."]


@pytest.mark.parametrize(
    ("said", "learnt"),
    [("Don't forget I am allergic to latex.", True), ("Don't forget I am not allergic to latex.", False)],
)
def test_do_not_forget_is_no_denial(assistant, engine, sleep_on, said, learnt):
    engine.sleep_answers["learn", said] = "I am allergic to latex."
    sleep_on(said)
    assert ("I am allergic to latex." in texts(facts(assistant))) == learnt


@pytest.mark.parametrize("greeting", ["Hi,", "hello there", "Hey Dormouse,"])
def test_a_greeting_is_no_part_of_a_fact(assistant, sleep_on, greeting):
    sleep_on(f"{greeting} I live in Cork.")
    assert texts(facts(assistant)) == ["I live in Cork."]


def test_a_long_message_is_covered_to_its_end_in_small_steps(assistant, sleep_on):
    sleep_on("Thanks, that helps. " * 30 + "I am allergic to sesame.")
    assert texts(facts(assistant)) == ["I am allergic to sesame."]


def test_a_second_sleep_changes_nothing(assistant, sleep_on):
    sleep_on("I live in Cork.", "I keep hens.", "I moved to Galway.", "I keep hens.")
    before = assistant.memory.export()
    assert [type(event) for event in assistant.sleep.run()] == [SleepReport]
    assert assistant.memory.export() == before


@pytest.mark.parametrize(
    ("said", "proposal", "learnt"),
    [
        ("got a moggy called Pudding", "I have a cat called Pudding.", "I have a cat called Pudding."),
        ("our mortgage is twelve hundred a month", "Our mortgage is 1,200 a month.", "Our mortgage is 1,200 a month."),
        ("alergic to penicilin", "I am allergic to penicillin.", "I am allergic to penicillin."),
        ("My neighbour Żaneta keeps bees.", "My neighbour Zaneta keeps bees.", "My neighbour Żaneta keeps bees."),
        ("My favourite film is You Only Live Twice.", None, "My favourite film is You Only Live Twice."),
        ("rode 30 km to the coast", "Rode 30 km to the coast. | cycling", "I rode 30 km to the coast."),
        ("watched Fargo and loved it", "I watched Fargo.\nI loved it.", "I watched Fargo. I loved it."),
    ],
)
def test_a_fact_may_be_a_paraphrase_and_stands_alone(assistant, engine, sleep_on, said, proposal, learnt):
    engine.sleep_answers["learn", said] = proposal or said
    sleep_on(said)
    assert texts(facts(assistant)) == [learnt]


def test_a_fact_has_a_form_a_slot_and_the_words_it_came_from(assistant, engine, sleep_on):
    told = {"I live in Cork.": "home", "I ran 5 km yesterday.": "running", "I love liquorice.": "food"}
    engine.sleep_answers["learn", "\n".join(told)] = "\n".join(map(" | ".join, told.items()))
    sleep_on(said := " ".join(told))
    assert [(fact.form, fact.slot, said[slice(*fact.quote)]) for fact in facts(assistant)] == [
        (form, slot, words) for form, (words, slot) in zip(("state", "event", "taste"), told.items(), strict=True)
    ]


def test_an_answer_to_a_question_tells_something_and_rests_on_the_question(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "(You asked: Do you have an allotment?)\nYes, in Cobh"] = (
        "I have an allotment in Cobh."
    )
    sleep_on(
        line("Do you have an allotment?", role="assistant", id="asked"),
        line("Yes, in Cobh", at="2025-03-01T09:01:00", id="answered"),
    )
    [fact] = facts(assistant)
    assert (fact.text, fact.sources, fact.wording_sources) == ("I have an allotment in Cobh.", ("answered", "asked"), 2)


def test_what_is_only_in_the_turn_before_is_not_learnt_from_this_one(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "I also grow leeks."] = "I keep hens.\nI grow leeks."
    sleep_on(line("I keep hens.", id="first"), line("I also grow leeks.", at="2025-03-01T09:01:00", id="second"))
    assert [(fact.text, fact.sources) for fact in facts(assistant)] == [
        ("I keep hens.", ("first",)),
        ("I grow leeks.", ("second",)),
    ]


def test_a_spouse_is_found_by_any_word_for_one_and_a_weekday_is_nobody(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "married to Ilse btw"] = "I am married to Ilse. | spouse"
    engine.sleep_answers["learn", "Thursday is my judo night."] = "Thursday is my judo night. | judo | Thursday"
    sleep_on("married to Ilse btw", "Thursday is my judo night.", "Ilse collects stamps.")
    assert {person.name for person in assistant.memory.people()} == {"me", "Ilse"}
    assert "stamps" in assistant.memory.recall("What does my wife collect?", kind="fact")[0].record.text


def test_what_somebody_says_of_the_user_counts(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "the consultant told me i have gout"] = "I have gout."
    sleep_on("the consultant told me i have gout")
    assert texts(facts(assistant)) == ["I have gout."]


def test_a_follow_up_to_a_request_is_not_read_at_all(assistant, engine):
    say(assistant, "remind me tomorrow at 9 to ring the vet", "c")
    say(assistant, "no sorry I meant 11", "c")
    list(assistant.sleep.run())
    assert not [given for lane, given in engine.sleep_calls if lane == "learn"]


def test_an_import_skips_what_tells_nothing_and_takes_the_most_useful_first(engine, sleep_on):
    sleep_on(
        "I am allergic to sesame.",
        "We went to the cinema last night.",
        "That sounds really helpful, I will certainly have a look at those.",
        "Can you explain how tides work?",
    )
    read = [given for lane, given in engine.sleep_calls if lane == "learn"]
    assert read == ["I am allergic to sesame.", "We went to the cinema last night."]


def test_another_language_is_asked_for_and_dated(assistant, engine, sleep_on):
    said = "Ich habe gestern ein Klavier gekauft."
    engine.sleep_answers["learn", f"{said}\n(Write in German.)"] = f"{said} | piano\nIch habe eine Geige verkauft."
    sleep_on(line(said))
    assert [(fact.text, fact.when) for fact in facts(assistant)] == [(said, "2025-02-28")]


def test_a_borrowed_name_goes_with_its_message_even_after_an_edit(assistant):
    first = say(assistant, "My friend Ingrid keeps bees. She paints. She rows.", "c").parent
    say(assistant, "She lives in Cobh.", "c")
    list(assistant.sleep.run())
    assert "Ingrid lives in Cobh." in texts(facts(assistant))
    say(assistant, "Thanks!", "c", redo="edit")
    assistant.forgetting.erase(ForgetRequest(ids=(first,)), keep=[])
    assert "Ingrid" not in str(assistant.memory.export())
