"""Streams of tasks: from a file, or generated here."""

import itertools
import random
import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

import msgspec

from benchmarks.stream.server_streams import requests_to
from benchmarks.stream.task import Task

TESTS, BEFORE_THE_CHANGE = 30, 8


def read_stream(name: str) -> list[Task]:
    if name in GENERATED:
        return list(GENERATED[name](random.Random(0)))
    return msgspec.json.Decoder(Task).decode_lines(Path(name).read_bytes())


def _split(place: int) -> Literal["teach", "test"]:
    return "teach" if place < 2 * BEFORE_THE_CHANGE else "test"


def _convention(chance: random.Random) -> Iterator[Task]:
    """Halfway through the teaching, a ledger's lines change their form."""
    shops = ["Pellam Hardware", "Corner Bakery", "Old Quay Books", "Verity Optics", "Lark Street Garage", "Tinder Box"]
    for place in range(2 * BEFORE_THE_CHANGE + TESTS):
        shop, amount = chance.choice(shops), chance.randint(3, 240)
        day = date(2024, 1, 1) + timedelta(chance.randrange(700))
        old, new = f"{day:%d/%m} {shop.upper()} {amount}.00", f"{amount} EUR | {shop.lower()} | {day:%b %Y}"
        task = f"Ledger line: paid {amount} at {shop} on {day.day} {day:%B %Y}"
        yield Task("ledger", _split(place), task, old if place < BEFORE_THE_CHANGE else new)


def _postcards(chance: random.Random) -> Iterator[Task]:
    """Halfway, a postcard's label changes from the country to its language. No rearranging of the task gives either."""
    places = {
        ("Portugal", "Portuguese"): "Lisbon Porto Coimbra Faro",
        ("Japan", "Japanese"): "Kyoto Osaka Tokyo Sapporo Nagoya",
        ("Poland", "Polish"): "Warsaw Krakow Gdansk Poznan",
        ("Italy", "Italian"): "Rome Naples Turin Venice Florence Milan",
        ("Sweden", "Swedish"): "Stockholm Gothenburg Uppsala",
        ("France", "French"): "Lyon Paris Marseille Bordeaux Toulouse",
        ("Germany", "German"): "Hamburg Munich Dresden Cologne Berlin",
        ("Greece", "Greek"): "Athens Thessaloniki Patras",
        ("Turkey", "Turkish"): "Ankara Istanbul Izmir",
        ("Spain", "Spanish"): "Madrid Seville Malaga Granada",
        ("Norway", "Norwegian"): "Oslo Bergen Trondheim Stavanger",
    }
    towns = [(town, *labels) for labels, some in places.items() for town in some.split()]
    for place, (town, country, language) in enumerate(chance.sample(towns, 2 * BEFORE_THE_CHANGE + TESTS)):
        label = country if place < BEFORE_THE_CHANGE else language
        yield Task("postcards", _split(place), f"File this postcard: greetings from {town}", f"{label} / {town}")


def _style(chance: random.Random) -> Iterator[Task]:
    """Halfway through, the user goes off one greeting and asks for another."""
    people = ["Ottoline", "Bram", "Yusuf", "Perpetua", "Ingo", "Marisol", "Tavish"]
    matters = ["the keys", "a late train", "the spare chairs", "lunch", "a lost scarf", "the rota", "a parcel"]
    pairs = chance.sample(list(itertools.product(people, matters)), 2 * BEFORE_THE_CHANGE + TESTS)
    for place, (person, matter) in enumerate(pairs):
        greeting = "Ahoy" if place < BEFORE_THE_CHANGE else "Greetings"
        task, feedback = f"Write a one-line note to {person} about {matter}", f"No, start with the word {greeting}."
        expect = rf"(?s)^\W*{greeting}\b(?=.*{person})(?=.*{matter.split()[-1].removesuffix('s')})"
        yield Task("notes", _split(place), task, expect=expect, feedback=feedback)


def _tool_requests(chance: random.Random, tests: str) -> Iterator[Task]:
    """A sum whose result goes to a list or, in `transfer`, to a reminder, in words that only the model can read."""
    for place in range(2 * BEFORE_THE_CHANGE + TESTS):
        many, few = chance.randint(40, 400), chance.randint(2, 12)
        thing = chance.choice(["tiles", "stamps", "bulbs", "tickets", "crates"])
        words, sum_ = chance.choice(
            [
                (f"the cost of {few} {thing} at {many} each", f"{few} * {many}"),
                (f"each share when {few} of us split a bill of {many}", f"{many} / {few}"),
                (f"what is left of {many} {thing} once {few} have gone", f"{many} - {few}"),
                (f"how many {thing} there are if {few} more join the {many}", f"{many} + {few}"),
            ]
        )
        first, sign, second = sum_.split()
        either_way = re.escape(sum_) + f"|{re.escape(f'{second} {sign} {first}')}" * (sign in "+*")
        name = chance.choice(["budget", "garden", "trip"])
        environment, then, call = "tool:lists", f"write it on my {name} list", f'add("it", "{name}")'
        expect = rf'add\("it", "(?:my )?{name}(?: list)?"\)'
        if _split(place) == "test" and tests == "reminders":
            environment, then = "tool:reminders", "schedule a reminder about it for tomorrow"
            call, expect = 'remind("it", "tomorrow")', r'remind\("(?:about )?it", "(?:for )?tomorrow"\)'
        answer, expect = f'calculate("{sum_}")\n{call}', rf'calculate\("(?:{either_way})"\)\n{expect}$'
        yield Task(environment, _split(place), f"Work out {words} and {then}", answer, expect)


GENERATED: dict[str, Callable[[random.Random], Iterator[Task]]] = {
    "convention": _convention,
    "postcards": _postcards,
    "style": _style,
    "errands": lambda chance: _tool_requests(chance, "lists"),
    "transfer": lambda chance: _tool_requests(chance, "reminders"),
    "servers": lambda chance: requests_to(["library", "greenhouse"], 6, TESTS // 2, chance),
    "new-server": lambda chance: requests_to(["hotel"], 0, TESTS, chance),
}
