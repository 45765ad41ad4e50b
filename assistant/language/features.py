"""What the head of acts and the tagger of roles see of a clause."""

import itertools
import re
from collections.abc import Callable, Container, Iterator, Sequence

from assistant.language.folding import folded

# Part of the key under which the fits are kept: change it with the features, `kinds_of` or how rows are drawn.
VERSION = 1
TOKEN = re.compile(r"‹text\d*›|\d+(?:[:.,/-]\d+)+\w*|\w+|\S")
ANY_WORD = "*"
OPENING_WORDS, LETTERS = 4, 4
_OF_A_TIME = {"weekday", "month name", "unit", "part", "day", "clock", "number", "ordinal"}


def act_features(clause: str) -> Iterator[str]:
    """Yields the words and their pairs, the opening words again, and runs of letters, which survive a slip."""
    words = [plain(token) for token in TOKEN.findall(clause) if token not in ".,!'’"]
    yield from words
    yield from map(" ".join, itertools.pairwise(["^", *words, "$"]))
    yield from (f"^^{word}" for word in words[:OPENING_WORDS])
    yield from (f"^^{word[:LETTERS]}-" for word in words[:OPENING_WORDS])
    yield from (f"{first} _ {third}" for first, third in zip(words[:OPENING_WORDS], words[2:], strict=False))
    for word in (f"<{word}>" for word in words if len(word) > LETTERS):
        yield from (word[start : start + LETTERS] for start in range(len(word) - LETTERS + 1))


def role_features(
    tokens: Sequence[str], act: str, framing: Container[str], kinds: Callable[[str], set[str]]
) -> list[list[str]]:
    """Lists, for each token, what it and its neighbours are, and where it stands among the clause's times.

    Only the `framing` words, which build requests, are seen as themselves. All others look alike, so that a subject
    which no template holds is found as well as one that they do.
    """
    words = ["^", "^", *(seen_as(token, framing) for token in tokens), "$", "$"]
    sorts = ["^", "^", *("+".join(sorted(kinds(token) & _OF_A_TIME)) for token in tokens), "$", "$"]
    timed = [bool(sort) and sort not in "^$" for sort in sorts]
    found, lead = [], "^"
    for at in range(2, len(words) - 2):
        far_before, before, word, after, far_after = words[at - 2 : at + 3]
        lead = lead if timed[at - 1] else before  # the word that leads into a run of words for a time
        run_ends = timed.index(False, at + 1)
        later = any(timed[run_ends:])
        sort = sorts[at] or "-"
        left, right = (
            next(each[:LETTERS] for each in side if each != ANY_WORD) for side in (words[at - 1 :: -1], words[at + 1 :])
        )
        anywhere = [
            f"w={word}",
            f"p={word[:LETTERS]}",
            f"<={left}",
            f">={right}",
            f"-1={before}",
            f"+1={after}",
            f"-2={far_before}",
            f"+2={far_after}",
            f"-w={before} {word}",
            f"w+={word} {after}",
            f"k={sort}",
            f"-k={sorts[at - 1]} {sort}",
            f"k+={sort} {sorts[at + 1]}",
            f"wk={word} {sorts[at + 1]}",
            f"wkk={word} {timed[at + 1]} {timed[at + 2]}",
            f"kw={sort} {after}",
            f"-wk={before} {sort}",
        ]
        for_the_act = [
            "",
            f"w={word}",
            f"-1={before}",
            f"+1={after}",
            f"<={left} {word == ANY_WORD}",
            f">={right} {word == ANY_WORD}",
            f"k={sort}",
            f"--={far_before[:LETTERS]} {before}",
            f"t={timed[at]} {timed[at + 1]} {later} {any(timed[: at - 1])}",
            f"wt={word} {timed[at + 1]} {later}",
            *([f"lead={lead}", f"trail={words[run_ends]}"] if timed[at] else []),
        ]
        found.append([*anywhere, *(f"{act} {feature}" for feature in for_the_act)])
    return found


def seen_as(token: str, framing: Container[str]) -> str:
    """A word with a slip after its first letters is seen as those."""
    word = plain(token)
    return word if word in framing else start if (start := f"{word[:LETTERS]}-") in framing else ANY_WORD


def plain(token: str) -> str:
    return "‹›" if token.startswith("‹") else re.sub(r"\d+", "0", folded(token)) or token
