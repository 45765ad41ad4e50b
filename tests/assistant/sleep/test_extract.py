import pytest

from assistant import SleepReport
from tests.support import facts, line, texts


def test_facts_have_a_subject_a_date_and_their_source(assistant, engine, sleep_on):
    said = "I joined a choir yesterday and my aunt Philippa repairs clocks."
    engine.sleep_answers["split", said] = "I joined a choir.\nMy aunt Philippa repairs clocks."
    assert sleep_on(line(said, id="m1")).changes["learnt"] == 2
    assert [(fact.subject, fact.when, fact.sources) for fact in facts(assistant)] == [
        ("me", "2025-02-28", ("m1",)),
        ("Philippa", None, ("m1",)),
    ]
    assert assistant.memory.recall("Who mends clocks?", kind="fact")[0].record.subject == "Philippa"


def test_a_description_stays_with_the_person_whom_it_follows(assistant, engine, sleep_on):
    said = "Maren lives in Bergen with her husband Jon, a baker."
    engine.sleep_answers["split", said] = "Maren lives in Bergen.\nMaren is a baker.\nJon is a baker."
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
    engine.sleep_answers["split", said] = proposal
    sleep_on(said)
    assert texts(facts(assistant)) == [said]


@pytest.mark.parametrize(
    "proposal",
    ["", "I keep hens.\nI " + "and " * 200, "{]%%", "I work at Eastgate College."],
    ids=lambda text: text[:9],
)
def test_empty_cut_off_malformed_or_leaked_output_gives_no_fact(assistant, engine, sleep_on, proposal):
    engine.sleep_answers["split", "I keep hens."] = proposal
    assert sleep_on("I keep hens.").pending == 0
    assert facts(assistant) == []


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
    engine.sleep_answers["split", said] = "Try touching your toes."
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
    engine.sleep_answers["split", said] = proposal
    sleep_on(said)
    assert texts(facts(assistant)) == learnt


def test_the_models_bullets_are_no_part_of_a_fact(assistant, engine, sleep_on):
    engine.sleep_answers["split", "I live in Cork and keep hens."] = "- I live in Cork.\n• I keep hens."
    sleep_on("I live in Cork and keep hens.")
    assert texts(facts(assistant)) == ["I live in Cork.", "I keep hens."]


@pytest.mark.parametrize(
    ("said", "learnt"),
    [("Don't forget I am allergic to latex.", True), ("Don't forget I am not allergic to latex.", False)],
)
def test_do_not_forget_is_no_denial(assistant, engine, sleep_on, said, learnt):
    engine.sleep_answers["split", said] = "I am allergic to latex."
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
