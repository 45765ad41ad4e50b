"""The words of the chat prompt.

Memories stand in the user's turn and in the first person, so that "I" is the user throughout.
"""

from collections.abc import Sequence
from datetime import date

from assistant.answers.briefing import Briefing
from assistant.answers.excerpts import Excerpt
from assistant.base.clock import spell_day
from assistant.base.text import one_line
from assistant.language.locale import ENGLISH
from assistant.memory.vectors import caption_of
from models.turns import Turn
from storage.records import Fact, Insight, Message, Persona, Summary

INSTRUCTIONS = (
    "You are a helpful personal assistant named Dormouse. Answer the user's last message directly and concisely. "
    "Never make up facts about the user."
)
PERSONA_HEADING = "Always follow these instructions from the user:"
PROFILE_HEADING = "About the user, in their own words:"
PROFILE_CHANGE_HEADING = "Bear in mind from now on:"
MEMORIES_HEADING = "Notes from our earlier conversations:"
LIMITS_HEADING = "Your suggestion must suit this:"
TASTES_HEADING = "Build on my tastes, and say which one your suggestion fits:"
HINT = "The notes point to: {}."
ONE_SENTENCE = "Answer in one short sentence."
WANTED = {
    "a word": "(Reply in a few friendly words.)",
    "a text": "(Reply with the text itself.)",
    "advice": "(Give two or three specific suggestions.)",
}
BRIEF = "Give only the answer, in as few words as possible."
IN_LANGUAGE = "Answer in {}."
OMISSION = "\n[…]\n"


def prefix(profile: Sequence[Fact], persona: Persona | None = None, of_a_client: str = "") -> str:
    """Returns the system turn: our instructions, the user's own, a client's, and the profile."""
    standing = _section(PERSONA_HEADING, [persona.text] if persona else [])
    card = _section(PROFILE_HEADING, [profile_line(fact) for fact in profile])
    return "\n\n".join(filter(None, [INSTRUCTIONS, standing, of_a_client, card]))


def greeting(today: date) -> list[Turn]:
    """Returns an exchange that tells the model the date.

    The date gets an exchange of its own: put before a statement, it makes a small model refuse to answer.
    """
    return [Turn("user", f"Hello! Today is {today:%A} {spell_day(today)}."), Turn("assistant", "Hello! What's new?")]


def profile_news(facts: Sequence[Fact]) -> str:
    """Returns the section for profile facts that the prompt does not hold yet."""
    return _section(PROFILE_CHANGE_HEADING, [profile_line(fact) for fact in facts], end="\n\n")


def excerpts(briefing: Briefing, in_view: str) -> str:
    """Returns the section of excerpts. An excerpt already `in_view` is repeated only if the answer is from memory."""
    lines = [
        excerpt_line(excerpt, briefing.needs_dates)
        for excerpt in sorted(briefing.excerpts, key=lambda excerpt: excerpt.record.at)
    ]
    return _section(MEMORIES_HEADING, [line for line in lines if briefing.from_memory or line not in in_view], "\n\n")


def closing(briefing: Briefing, brief: bool) -> str:
    """Returns the text that follows the user's words, since a small model heeds most what it read last."""
    limits = _section(LIMITS_HEADING, [f"- {excerpt.text}" for excerpt in briefing.limits])
    tastes = _section(TASTES_HEADING, [f"- {excerpt.text}" for excerpt in briefing.tastes])
    hint = HINT.format(briefing.hint) if briefing.hint else ""
    # Examples show the length better than a request for it.
    is_brief = brief and not (briefing.guidance.examples or briefing.guidance.reasons)
    length = BRIEF if is_brief else ONE_SENTENCE if briefing.asks_for_a_fact else ""
    length = length or WANTED.get(briefing.wants or "", "")
    language = IN_LANGUAGE.format(briefing.locale.name) if briefing.locale != ENGLISH else ""
    parts = (tastes, limits, " ".join(filter(None, [hint, length, language])))
    return briefing.guidance.closing() + "".join(f"\n\n{part}" for part in parts if part)


def profile_line(fact: Fact) -> str:
    return f"- {one_line(fact.text)}"


def excerpt_line(excerpt: Excerpt, dated: bool) -> str:
    if excerpt.place and not excerpt.place.own:
        return f'- {one_line(caption_of(excerpt.place))} says: "{excerpt.text}"'
    match excerpt.record:
        case Insight():
            return f'- You once guessed this about me: "{excerpt.text}"'
        case Summary():
            return f'- A summary from {spell_day(excerpt.said_on)}: "{excerpt.text}"'
        case Message(role="assistant"):
            speaker = "you"
        case _:
            speaker = one_line(excerpt.speaker or "I")
    ended = f" That was so until {spell_day(excerpt.until)}." if excerpt.until else ""
    day = f"On {spell_day(excerpt.said_on)} " if dated or excerpt.until else ""
    return f'- {day}{speaker} said: "{excerpt.text}"{ended}'


def _section(heading: str, lines: Sequence[str], end: str = "") -> str:
    return "\n".join([heading, *lines]) + end if lines else ""
