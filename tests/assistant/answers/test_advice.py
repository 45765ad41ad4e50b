import pytest

from assistant.answers.foods import breaks
from tests.support import given_in, reply_in

PEANUTS = "I am allergic to peanuts."


def test_advice_is_told_of_an_allergy_and_a_reply_that_ignores_it_ends_in_a_warning(told, turn, engine):
    told("I am allergic to sesame.")
    reply = reply_in(turn("Suggest a snack for my walk.", "Take sesame crackers."))
    assert "Your suggestion must suit this:\n- I am allergic to sesame" in engine.last_prompt
    assert reply.startswith("Take sesame crackers.\n\nCareful with this advice. You said: “I am allergic to sesame")
    assert "Careful" not in reply_in(turn("Suggest a snack for my walk.", "Take an apple, and avoid sesame."))


def test_a_recipe_is_advice_too(told, turn):
    told(PEANUTS)
    assert "Careful" in reply_in(turn("how do i make a quick noodle bowl", "Toss the noodles in satay sauce."))


def test_a_book_is_chosen_by_taste_and_not_by_health(told, turn):
    told(PEANUTS, "I love detective novels.", "I love Thai food.", "I have asthma.")
    events = turn("got any good books for me", "Try The Peanuts Book.")
    advice, _, tastes = reply_in(events).splitlines()
    assert (given_in(events).rstrip("."), advice) == ("I love detective novels", "Try The Peanuts Book.")
    assert tastes.startswith("I had these tastes of yours in mind: “I love detective novels")


@pytest.mark.parametrize(
    ("limit", "reply", "is_broken"),
    [
        (PEANUTS, "Try gluten-free peanut noodles.", True),
        (PEANUTS, "Try peanut-free noodles.", False),
        (PEANUTS, "Make a peanut sauce, and avoid burning the garlic.", True),
        (PEANUTS, "Try chicken satay instead.", True),
        (PEANUTS, "Make no-bake peanut bars.", True),
        (PEANUTS, "Use seeds instead of peanuts.", False),
        ("My son Luc is allergic to sesame.", "Your son Luc might like soup.", False),
        (PEANUTS, "Use almond butter.", False),
        ("I am allergic to sesame.", "Add a spoon of tahini.", True),
        ("I am allergic to walnuts.", "Top it with chopped nuts.", True),
        ("I am allergic to kiwi.", "Slice a kiwi.", True),
        ("I have coeliac disease.", "Serve it with gluten-free bread.", False),
        ("I have coeliac disease.", "Serve it with couscous.", True),
        ("I am a vegan.", "Use oat milk.", False),
        ("I am a vegan.", "Roast a chicken.", True),
        ("I eat fish twice a week.", "Bake some salmon.", False),
        ("I am no longer a vegetarian.", "Roast a chicken.", False),
        ("I don't eat pork.", "Fry some bacon.", True),
        ("Ich habe eine Erdnussallergie.", "Nimm Erdnussbutter.", True),
    ],
)
def test_what_breaks_a_limit(limit, reply, is_broken):
    assert breaks(reply, limit) == is_broken
