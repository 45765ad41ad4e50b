"""The words of the chat prompt.

Memories stand in the user's turn and in the first person, so that "I" is the user throughout.
"""

from collections.abc import Sequence
from datetime import date

from assistant.clock import spell_day
from assistant.events import Recollection
from assistant.language.text import one_line
from models.template import Turn
from storage.records import Fact, Insight, Message

INSTRUCTIONS = (
    "You are a helpful personal assistant named Dormouse. Answer the user's last message directly and concisely. "
    "Never make up facts about the user."
)
PROFILE_HEADING = "About the user, in their own words:"
PROFILE_CHANGE_HEADING = "Bear in mind from now on:"
MEMORIES_HEADING = "Notes from our earlier conversations:"
BRIEF = "Give only the answer, in as few words as possible."
OMISSION = "\n[…]\n"


def prefix(profile: Sequence[Fact]) -> str:
    return "\n\n".join(
        filter(None, [INSTRUCTIONS, _section(PROFILE_HEADING, [profile_line(fact) for fact in profile])])
    )


def greeting(today: date) -> list[Turn]:
    """The date comes as an exchange of its own. Put before a statement, it makes a small model refuse to answer."""
    return [Turn("user", f"Hello! Today is {today:%A} {spell_day(today)}."), Turn("assistant", "Hello! What's new?")]


def preamble(profile_news: Sequence[Fact], memories: Sequence[Recollection]) -> str:
    """What precedes the user's words in their turn."""
    oldest_first = sorted(memories, key=lambda memory: memory.record.at)
    parts = [
        _section(PROFILE_CHANGE_HEADING, [profile_line(fact) for fact in profile_news]),
        _section(MEMORIES_HEADING, [memory_line(memory) for memory in oldest_first]),
    ]
    return "".join(f"{part}\n\n" for part in parts if part)


def closing(brief: bool) -> str:
    return f"\n\n{BRIEF}" if brief else ""


def profile_line(fact: Fact) -> str:
    return f"- {one_line(fact.text)}"


def memory_line(memory: Recollection) -> str:
    match memory.record:
        case Insight():
            return f'- You once guessed this about me: "{memory.excerpt}"'
        case Message(role="assistant"):
            speaker = "you"
        case Message(speaker=str(name)):
            speaker = one_line(name)
        case _:
            speaker = "I"
    return f'- On {spell_day(memory.record.at)} {speaker} said: "{memory.excerpt}"'


def _section(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, *lines]) if lines else ""
