"""A vault of everyday chat, generated from a few patterns, with one invented life spread through it."""

import itertools
import random
from collections.abc import Iterator
from datetime import timedelta

from benchmarks.speed.script import ASKED_AT, LIFE

MESSAGES, EXCHANGES_A_DAY = 5000, 5

THINGS = (
    "the boiler, a bicycle chain, the tax return, a sourdough starter, the garden fence, a slide deck, the dishwasher, "
    "a train ticket, the budget, a birthday cake, the bookshelves, a cover letter, the phone contract, a tomato plant, "
    "the smoke alarm, a wool jumper, the timetable, a picture frame, the laptop battery, a parcel, the window box, "
    "a library book, the shower drain, a thank-you card, the photo archive, a pair of boots, the hedge, a meal plan"
)
CHORES = "sort out, clean, replace, check, tidy up, put off, make sense of, find time for, pay for, get help with"
TOLD = (
    "I spent most of the afternoon trying to {chore} {thing}, and it took a good deal longer than it should have.",
    "Note to self: {chore} {thing} before the weekend, and then have another look at {other}.",
    "What is the quickest way to {chore} {thing}? There is only half an hour to spare, and {other} is waiting too.",
    "Still have to {chore} {thing}. Would it be better to do that before {other} or afterwards?",
    "A neighbour said that it is hardly worth the trouble to {chore} {thing}. Is there any truth in that?",
    "Finally managed to {chore} {thing} this morning, which leaves only {other} on the list.",
)
ANSWERED = (
    "It helps to set out everything that you need for {thing} first.",
    "Most people find that it takes less time to {chore} {thing} than they feared.",
    "If you run short of time, {other} can safely wait for a few days.",
    "Make a note of what you did, so that it goes faster next time.",
    "Start with the smallest step, and the rest usually follows.",
    "There is no harm in asking someone who has dealt with {thing} before.",
)


def history() -> list[tuple[str, str, str]]:
    """Rows of time, role and text, oldest first."""
    life = [(at, role, text) for at, role, text, *_ in LIFE["messages"]]
    return sorted([*life, *itertools.islice(_everyday(), MESSAGES)])


def _everyday() -> Iterator[tuple[str, str, str]]:
    chance = random.Random(0)
    for day, hour in itertools.product(range(1, MESSAGES), range(EXCHANGES_A_DAY)):
        at = (ASKED_AT - timedelta(days=day)).replace(hour=14 + hour, tzinfo=None)
        thing, other = chance.sample(THINGS.split(", "), 2)
        words = {"thing": thing, "other": other, "chore": chance.choice(CHORES.split(", "))}
        yield at.isoformat(), "user", chance.choice(TOLD).format(**words)
        yield (at + timedelta(minutes=1)).isoformat(), "assistant", " ".join(chance.sample(ANSWERED, 3)).format(**words)
