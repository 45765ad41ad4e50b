import pytest

from tests.support import facts, line, texts


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I play chess on Fridays.", "I play chess every Friday."),
        ("I am allergic to sesame.", "I have a sesame allergy."),
    ],
)
def test_one_fact_with_all_its_sources(assistant, sleep_on, first, second):
    assert sleep_on(first, second, first).changes["merged"] == 2
    [fact] = facts(assistant)
    assert (len(fact.sources), fact.since.month, fact.at.month) == (3, 1, 3)
    assert facts(assistant, "past") == []


@pytest.mark.parametrize(
    "said",
    [
        ("I am allergic to sesame.", "I am allergic to penicillin."),
        ("I keep hens.", "My uncle keeps hens."),
        ("I ran a race yesterday.", "I ran a race yesterday."),
        ("I ran 5 km.", "I ran 5 km."),
    ],
)
def test_different_things_stay_apart(assistant, sleep_on, said):
    sleep_on(*said)
    assert texts(facts(assistant)) == list(said)


def test_a_habit_told_three_ways_is_one_fact_without_a_date(assistant, sleep_on):
    sleep_on("I row on Sunday mornings.", "Sunday mornings are when I row.", "I go rowing every Sunday morning.")
    [fact] = facts(assistant)
    assert (len(fact.sources), fact.when) == (3, None)


def test_a_relation_a_name_and_a_pronoun_are_one_person(assistant, engine, sleep_on):
    engine.sleep_answers["learn", "Philippa lives in Cork."] = "Philippa lives in Cork. | home | Philippa"
    sleep_on(
        line("My aunt keeps hens.", at="2025-01-01T09:00:00", conversation="earlier"),
        line("My aunt Philippa repairs clocks."),
        line("She is allergic to sesame.", at="2025-03-01T09:01:00"),
        line("Philippa lives in Cork.", at="2025-04-01T09:00:00", conversation="later"),
    )
    assert "Philippa is allergic to sesame." in texts(facts(assistant))
    [person] = assistant.memory.people()
    assert (person.name, person.relation, person.facts, person.linked) == ("Philippa", "aunt", 4, ("Cork",))


def test_with_two_aunts_my_aunt_stays_unresolved(assistant, sleep_on):
    sleep_on("My aunt Philippa repairs clocks.", "My aunt keeps hens.")
    sleep_on("My aunt Nadia lives in Cork.")
    assert [fact.subject for fact in facts(assistant)] == ["Philippa", "my aunt", "Nadia"]


def test_she_refers_back_across_the_steps_of_a_long_message(assistant, sleep_on):
    long = "Thanks, that helps. " * 7 + "My aunt Philippa lives in Cork. She has diabetes."
    sleep_on(line("My niece Alba is a nurse."), line(long, at="2025-03-01T09:01:00"))
    assert "Philippa has diabetes." in texts(facts(assistant))
