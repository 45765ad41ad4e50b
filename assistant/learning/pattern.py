"""Solves tasks whose answer is their own words rearranged. A search finds the cheapest recipe for the known answers."""

import heapq
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.learning.cases import is_corrected
from assistant.learning.fields import Fields, Layout
from assistant.learning.pieces import Piece, keys_of, pieces_of
from storage.records import Experience

MOST_CASES, CONVINCING, LONGEST_TASK, MOST_STATES = 24, 3, 400, 2000
# A piece costs 1, and a little more for each thing done to it, so a fixed letter or digit is the dearer guess.
STEP_COST, SIGN_COST, LETTER_COST, TABLE_COST = 0.1, 0.1, 1.3, 5.0
LEAST_SHARE_FROM_THE_TASK, MOST_STRAYS = 0.3, 2

_CODE = re.compile(r"[^\W_]+|.?")
Places = tuple[int, ...]
Recipe = tuple[Piece | str, ...]


@dataclass(frozen=True)
class Pattern:
    """A recipe that makes an answer from pieces of the task and fixed characters."""

    layout: Layout
    recipe: Recipe
    cases: Sequence[Experience]  # the cases that follow the recipe, newest first

    def answer(self, task: str) -> str | None:
        if len(task) > LONGEST_TASK:
            return None
        fields = self.layout.fields(task)
        parts = [part if isinstance(part, str) else part.of(fields) for part in self.recipe]
        return "".join(parts) if all(parts) else None

    def __str__(self) -> str:
        return "".join(map(str, self.recipe))


def newest_pattern(cases: Sequence[Experience]) -> Pattern | None:
    """Returns the pattern of the latest run of cases that agree, or None.

    One correction starts a new run, and one stray case does not.
    """
    recent = [case for case in cases if len(case.text) <= LONGEST_TASK][: -MOST_CASES - 1 : -1]
    if len(recent) < 2:
        return None
    layout = Layout([case.text for case in recent])
    latest = _of_the_longest_run(layout, recent)
    run = latest.cases if latest else recent[:1]
    if latest and any(map(is_corrected, run)):
        return latest
    enough = min(CONVINCING, len(recent))
    found = latest if len(run) >= enough else _of_the_longest_run(layout, recent[len(run) :])
    return found if found and len(found.cases) >= enough and not _holds_by_chance(found, recent) else None


def by_analogy(case: Experience, task: str) -> str | None:
    """Answers `task` with the pattern of a single case, or returns None.

    One case is weak evidence, so a date, a time or a number must show that its answer is made from its task.
    """
    if max(len(case.text), len(task)) > LONGEST_TASK:
        return None
    pattern = _of_the_longest_run(Layout([case.text, task]), [case])
    fields = [part.field for part in pattern.recipe if isinstance(part, Piece)] if pattern else []
    is_telling = len(set(fields)) > 1 and any(re.search("date|time|number", field) for field in fields)
    return pattern.answer(task) if pattern and is_telling else None


def _holds_by_chance(pattern: Pattern, recent: Sequence[Experience]) -> bool:
    """Whether too many cases that break the pattern lie among the cases that follow it.

    After a real change, the cases that break the pattern would all be older.
    """
    follows = [pattern.answer(case.text) == case.answer for case in recent]
    oldest = max(place for place, does in enumerate(follows) if does)
    return follows[:oldest].count(False) > MOST_STRAYS


def _of_the_longest_run(layout: Layout, cases: Sequence[Experience]) -> Pattern | None:
    """Returns the pattern that fits the longest run at the start of `cases`, or None."""
    if not cases:
        return None
    fields, answers = [layout.fields(case.text) for case in cases], [case.answer or "" for case in cases]
    usable = (piece for piece in pieces_of(fields[0]) if (text := piece.of(fields[0])) and text in answers[0])
    options: dict[tuple[str, ...], Piece] = {}
    for piece in sorted(usable, key=_cost):
        options.setdefault(tuple(map(piece.of, fields)), piece)
    for count in range(len(cases), 0, -1):
        if recipe := _cheapest(fields[:count], answers[:count], options):
            fixed = sum(part.isalnum() for part in recipe if isinstance(part, str))
            is_copied = fixed <= (1 - LEAST_SHARE_FROM_THE_TASK) * sum(map(str.isalnum, answers[0]))
            varies = len(set(answers[:count])) > CONVINCING
            return Pattern(layout, recipe, cases[:count]) if is_copied or varies else None
    return None


def _cheapest(fields: Sequence[Fields], answers: Sequence[str], options: dict[tuple[str, ...], Piece]) -> Recipe | None:
    """Returns the cheapest recipe that makes all the answers, or None.

    This is Dijkstra's search, in which a state is how much of each answer has been made.
    """
    goal, order = tuple(map(len, answers)), itertools.count()
    queue: list[tuple[float, int, Places, Recipe]] = [(0, 0, (0,) * len(answers), ())]
    reached: set[Places] = set()
    while queue and len(reached) < MOST_STATES:
        cost, _, places, recipe = heapq.heappop(queue)
        if places == goal:
            return recipe
        if places not in reached:
            reached.add(places)
            rests = [answer[place:] for answer, place in zip(answers, places, strict=True)]
            for price, part, texts in _next_parts(fields, rests, options):
                further = tuple(place + len(text) for place, text in zip(places, texts, strict=False))
                heapq.heappush(queue, (cost + price, next(order), further, (*recipe, part)))
    return None


def _next_parts(
    fields: Sequence[Fields], rests: Sequence[str], options: dict[tuple[str, ...], Piece]
) -> Iterator[tuple[float, Piece | str, Sequence[str]]]:
    """Yields each part that could come next in every answer, with its cost and the texts that it makes."""
    if (sign := rests[0][:1]) and all(rest.startswith(sign) for rest in rests):
        yield LETTER_COST if sign.isalnum() else SIGN_COST, sign, [sign] * len(rests)
    for texts, piece in options.items():
        if all(text and rest.startswith(text) for text, rest in zip(texts, rests, strict=False)):
            yield _cost(piece), piece, texts
    codes = [match[0] for match in map(_CODE.match, rests) if match]
    for key in keys_of(fields[0]) if all(codes) else ():
        if table := _table(list(map(key.of, fields)), codes):
            yield TABLE_COST, _looked_up(key, table), codes


def _table(keys: Sequence[str], codes: Sequence[str]) -> dict[str, str] | None:
    """Maps each value of a field to its code. Returns None unless the values recur often enough to show the mapping."""
    table = dict(zip(keys, codes, strict=True))
    agrees = all(key and table[key] == code for key, code in zip(keys, codes, strict=True))
    return table if agrees and len(set(codes)) > 1 and len(table) <= len(keys) - CONVINCING else None


def _looked_up(key: Piece, table: dict[str, str]) -> Piece:
    return Piece(key.field, (*key.how, "as its code"), lambda value: table.get(key.render(value), ""))


def _cost(piece: Piece) -> float:
    return 1 + STEP_COST * sum(map(bool, piece.how))
