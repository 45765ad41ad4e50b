"""The rows on which the reader's small heads are fitted."""

import itertools
import re

from assistant.language.attributes import JUNK, is_preference
from assistant.language.example_files import examples, requests

# Part of a fit's key: change it with the way in which `operation_rows` are drawn.
ROWS_VERSION = 2
IN_ALL = ("altogether", "in total", "overall?", "all together", "in all?", "all told", "altogether?")
TELLING_FILES = ("tellings", "sentences", "claims", "requests", "frames", "borrowed")
WORKING_FILES = ("workings", "reckonings", "borrowed")


def claims() -> list[tuple[str, str, str]]:
    tables = examples("claims").items()
    return [(text, name, stance) for name, table in tables for stance, texts in table.items() for text in texts]


def statements() -> list[tuple[str, str]]:
    return [(text, name) for text, name, _ in claims() if name not in JUNK and not is_preference(name)]


def requests_in(wanted: str) -> list[tuple[str, str]]:
    return [(text, name) for text, group, name in requests() if group == wanted]


def by_kind(file: str) -> list[tuple[str, str]]:
    return [(text, kind) for kind, texts in examples(file).items() for text in texts]


def operation_rows() -> list[tuple[str, str]]:
    """Adds other talk as general, so that a request for a poem is not forced into some operation."""
    borrowed = examples("borrowed")
    amounts = [
        text for text in examples("reckonings")["simple"] if re.match(r"(?i)how (?:much|many|far|long) .*did", text)
    ]
    return [
        *by_kind("reckonings"),
        *((f"{text.rstrip('?')} {ending}", "total") for text, ending in zip(amounts, itertools.cycle(IN_ALL))),
        *((text, "simple") for text, _ in requests_in("personal")),
        *((text, "said") for text in borrowed["about_a_reply"]),
        *((text, "general") for text in borrowed["other_talk"]),
    ]


def working_rows() -> list[tuple[str, str]]:
    """Adds, as other talk, the questions for which no sum is done on the figures of a few turns."""
    reckonings = examples("reckonings")
    others = [text for kind in ("simple", "general", "count", "between", "chain") for text in reckonings[kind][::2]]
    return [*by_kind("workings"), *((text, "other") for text in (*others, *examples("borrowed")["other_talk"]))]


def telling_rows() -> list[tuple[str, str]]:
    """Borrows the other heads' rows too.

    Their statements are tidy and their chatter is not, so each also stands as typed in a hurry. Otherwise the head
    would learn that a hurried sentence tells nothing. Those in the first person also stand in another's mouth.
    """
    as_telling = {"request": "asking", "chatter": "passing", "statement": "lasting"}
    told = [
        (text, "event" if stance == "once" else "lasting")
        for text, name, stance in claims()
        if name not in JUNK and not is_preference(name)
    ]
    frames = examples("frames")
    spoken = [text.rstrip(".") for text, _ in told if text.startswith(("I ", "I'"))]
    return [
        *((text, "hearsay") for text in _framed(spoken, frames["hearsay"], frames["who"])),
        *((text, "lasting") for text in _framed(spoken[::2], frames["indirect"], frames["who"])),
        *((text, "lasting") for text in _framed(spoken[1::2], frames["aside"], frames["who"])),
        *by_kind("tellings"),
        *((text, as_telling[kind]) for text, kind in by_kind("sentences") if kind in as_telling),
        *((text, "asking") for text, _ in requests_in("personal")),
        *((text, "asking") for text in examples("borrowed")["requests"]),
        *told,
        *(
            (frame.format(text.removeprefix("I ").rstrip(".").replace("'", "").lower()), kind)
            for (text, kind), frame in zip(told, itertools.cycle(frames["hurried"]), strict=False)
        ),
    ]


def _framed(sentences: list[str], frames: list[str], speakers: list[str]) -> list[str]:
    filled = zip(itertools.cycle(frames), itertools.cycle(speakers), sentences)
    return [frame.format(sentence, who=who) for frame, who, sentence in filled]
