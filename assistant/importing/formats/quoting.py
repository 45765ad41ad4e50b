"""Tells what the writer of a mail wrote from what the mail program quoted or added.

The libraries for this go by single words, and so cut off a mail at "Thanks" or "Do:". Here only the whole shape of a
program's own lines counts.
"""

import re

LONGEST_INTRODUCTION = 300
_TIME, _DATE = re.compile(r"\d[:.h]\d\d"), re.compile(r"\b(?:19|20)\d\d|\d[/.]\d\d?[/.]\d\d")
_WROTE = re.compile(r"(?:wrote|schrieb|geschrieben|a écrit|escribió|ha scritto|escreveu|schreef|skrev)[^:]{0,100}:")
_SENDER = re.compile(r"(?:From|Von|De|Da|Van|Från|Fra|Od|От|差出人|发件人) ?[:：]")
_FIELD = re.compile(r"[^\W\d][\w ]{0,20}[:：]")
_RULE = re.compile(r"[-_]{4,}(?:[^-_]{0,40}-{4,})?|Begin forwarded message:|")
_DEVICE = re.compile(
    r"(?:Sent (?:from|with)|Get Outlook|Von meinem|Gesendet (?:von|mit)|Envoyé de|Enviado d|Inviato da|Verzonden v)"
    r".{0,40}(?:iPhone|iPad|iOS|Android|Galaxy|Outlook|Mail).{0,40}"
)


def new_and_quoted(body: str, is_a_reply: bool) -> tuple[str, str]:
    """Returns the writer's own words, wherever they stand among the quotations, and the rest."""
    lines = [line.rstrip("\r") for line in body.replace("\xa0", " ").split("\n")]
    own, quoted, place = list[str](), list[str](), 0
    while place < len(lines):
        line, length = lines[place], _introduction_at(lines, place)
        is_marked = length and next((each for each in lines[place + length :][:3] if each.strip()), "").startswith(">")
        if line.startswith(">"):
            quoted.append(line.lstrip("> "))
        elif is_marked:
            place += length - 1
        elif line == "-- " or _opens_unmarked_history(lines, place, length, is_a_reply):
            quoted += lines[place:]
            break
        elif not _DEVICE.fullmatch(line.strip()):
            own.append(line.rstrip())
        place += 1
    while own and _RULE.fullmatch(own[-1].strip()):
        own.pop()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(own)).strip(), "\n".join(quoted).strip()


def _introduction_at(lines: list[str], place: int) -> int:
    """Returns how many lines "On Monday, Oda wrote:" takes, in any language, or 0 if that is not here."""
    first, second = [*(line.strip() for line in lines[place : place + 2]), ""][:2]
    if len(first) > LONGEST_INTRODUCTION or len(second) > LONGEST_INTRODUCTION:
        return 0
    is_dated = _TIME.search(first) and _DATE.search(first)
    if first.endswith(":") and (is_dated or "@" in first or _WROTE.search(first)):
        return 1
    return 2 if is_dated and second.endswith(":") and not (_TIME.search(second) or second.startswith(">")) else 0


def _opens_unmarked_history(lines: list[str], place: int, introduction: int, is_a_reply: bool) -> bool:
    """Outlook puts the old mail's header before it, and Yahoo an introduction. Neither marks the lines that follow."""
    block = [line.strip()[:LONGEST_INTRODUCTION] for line in lines[place : place + 7] if line.strip()][:3]
    if lines[place].strip() and len(block) == 3 and _SENDER.match(block[0]) and all(map(_FIELD.match, block)):
        is_ruled_off = place and lines[place - 1].startswith(("----", "____"))
        is_dated = any(_TIME.search(each) for each in lines[place : place + 7])
        return "@" in block[0] or (is_a_reply and bool(is_ruled_off or is_dated))
    opening = " ".join(lines[place : place + max(introduction, 1)])[:LONGEST_INTRODUCTION]
    return bool(is_a_reply and _WROTE.search(opening) and _TIME.search(opening) and _DATE.search(opening))
