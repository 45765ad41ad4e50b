"""Who a simple sentence is about."""

import re

from storage.records import ME

_RELATIONS = (
    r"(?:ex-?|step-?|half-|grand|god|great-)*"
    r"(?:mother|father|mum|mom|dad|ma|pa|parent|son|daughter|child|children|kid|baby|brother|sister|sibling|twin|aunt"
    r"|uncle|cousin|niece|nephew|wife|husband|spouse|partner|fianc[ée]+|(?:boy|girl)?friend|(?:flat|room|house)?mate"
    r"|neighbou?r|boss|manager|colleague|co-?worker|landlord|landlady|teacher|doctor|dog|puppy|cat|kitten|horse)"
    r"s?(?:-in-law)?"
)
_NAME = r"(?!I\b)[A-ZÀ-Þ][\w-]+"
_SPEAKER = re.compile(r"(?:I|We|Ich|Wir|Je|J|Nous|Yo|Ik|Wij|Io|Eu)\b")
_RELATIVE = re.compile(rf"(?:My|Our) (?:\w+ ){{0,2}}?({_RELATIONS})\b(?:,? (?:is (?:called|named) )?({_NAME}))?")
_COMMAND = re.compile(r"\w+ (?:this|that|these|the|an?|it|me|my|us|our|how|what|why|some|up|to)\b")
_POSSESSION = re.compile(r"(?:My|Our)\b|.*\b(?:me|my|us|our)\b")
_PRONOUN = re.compile(
    r"(?:He|She|It|They|That|This|There|These|Those|You|Your|His|Her|Their|The|An?|No|Please|Thanks?)\b"
)


def subject_of(claim: str, source: str, speaker: str | None) -> str | None:
    """None if the claim is about nobody in particular, or about somebody whom it does not name."""
    if _SPEAKER.match(claim):
        return speaker or ME
    if relative := _RELATIVE.match(claim):
        owner = f"{speaker}'s" if speaker else "my"
        return relative[2] or f"{owner} {relative[1]}"
    if claim.startswith(("My ", "Our ")):
        return speaker or ME
    if _COMMAND.match(claim):
        return None
    if not _PRONOUN.match(claim) and (name := re.match(rf"{_NAME}(?: {_NAME})*", claim)) and name[0] in source:
        return name[0]
    return (speaker or ME) if _POSSESSION.match(claim) else None
