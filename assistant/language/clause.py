"""A clause as it was read: its act, and the role of each word. `examples/acts/README.md` lists both."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from assistant.language.locale import Locale

NO_ROLE = "none"
CHANGES = frozenset(
    {
        "remind",
        "alarm",
        "timer",
        "schedule",
        "move",
        "reword",
        "snooze",
        "cancel",
        "add",
        "todo",
        "note",
        "tick",
        "rename",
        "clear",
    }
)
QUESTIONS = ("personal", "overview", "reply", "advice", "general")
TELLING = frozenset(("telling", "plan"))
TALK = frozenset((*QUESTIONS, *TELLING, "writing", "thread"))
# Stands for the act of a message that only amends a request, or answers a tool's question.
FOLLOW_UP = "follow_up"


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    role: str
    chances: Mapping[str, float]  # of each role
    is_content: bool  # False for the words that requests are built from


@dataclass(frozen=True)
class Clause:
    """A clause, read as one act."""

    text: str
    act: str
    words: tuple[Word, ...]
    locale: Locale

    def __getitem__(self, role: str) -> str:
        """Returns the user's words for a role, or "" if there are none."""
        return " ".join(self.parts(role))

    def parts(self, role: str) -> list[str]:
        runs = (list(run) for own, run in itertools.groupby(self.words, lambda word: word.role) if own == role)
        return list(filter(None, (self.text[run[0].start : run[-1].end].strip(" ,:;") for run in runs)))

    @property
    def wording(self) -> str:
        """The words that have no role."""
        return "".join(
            self.text[word.start : after.start if after else None] if word.role == NO_ROLE else " "
            for word, after in itertools.zip_longest(self.words, self.words[1:])
        )

    @property
    def loose_words(self) -> str:
        """The words that have no role, though they are no part of the request's wording either."""
        return " ".join(self.text[w.start : w.end] for w in self.words if w.role == NO_ROLE and w.is_content)


def only_tell(acts: Collection[str]) -> bool:
    """Whether a message with these acts was read as news alone. One that was never read has no acts."""
    return bool(acts) and TELLING.issuperset(acts)


def likeliest(chances: Mapping[str, float]) -> str:
    return max(chances, key=chances.__getitem__)


def made_whole(words: Sequence[Word], text: str) -> tuple[Word, ...]:
    """Extends a reminder's or a note's text to the last content word before a comma or another role.

    The tagger may stop in the middle, and a word too many does less harm than one too few.
    """
    whole, is_open = list(words), False
    gap: list[int] = []
    for place, word in enumerate(words):
        is_another_noun = word.role == "noun" and any(each.role == "noun" for each in words[:place])
        if word.role == "what" or (is_open and (is_another_noun or (word.role == NO_ROLE and word.is_content))):
            for each in (*gap, place):
                whole[each] = replace(words[each], role="what")
            gap, is_open = [], True
        elif is_open and word.role == NO_ROLE and text[word.start] not in ",;.!?":
            gap.append(place)
        else:
            gap, is_open = [], False
    return tuple(whole)
