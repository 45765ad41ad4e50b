"""Tells what the writer of a mail wrote from the history that the mail program quoted."""

import re
from functools import cache
from typing import Any

LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pl", "sv", "da"]
# In any language, the line before a quotation has a time or an address, and ends in a colon. It may be wrapped.
_INTRODUCTION = re.compile(r"^(?![>\n])(?:.*\d:\d\d.*\n)?(?=.*:[ \t]*$).*(?:@|\d:\d\d).*\n+(?=>)", re.MULTILINE)
_QUOTED = re.compile(r"^>.*\n?", re.MULTILINE)
_SIGNATURE = re.compile(r"^-- $.*", re.MULTILINE | re.DOTALL)
LONGEST_LINE = 2000


def new_and_quoted(body: str) -> tuple[str, str]:
    """Returns the writer's own words, wherever they stand among the quotations, and the rest."""
    if not (body := re.sub(rf"(.{{{LONGEST_LINE}}}\S{{0,200}}) ?", "\\1\n", body).strip()):
        return "", ""
    own, rest = list[str](), list[str]()
    for part in _parser().read(_SIGNATURE.sub("", _INTRODUCTION.sub("", body)) or ">").replies:
        # Under a header, the history is either marked line by line, or is all that follows.
        if rest or (part.headers and not part.full_body.startswith(">")):
            rest.append(part.content)
        else:
            is_one_line = "\n" not in part.signatures and " " in part.signatures  # as "Sent from my phone" is
            is_from_a_device = is_one_line and re.search(r"i(?:Phone|Pad)|Android|Outlook|Galaxy", part.signatures)
            own.append(part.full_body.removesuffix(part.signatures) if is_from_a_device else part.full_body)
    marked = (line.lstrip("> ") for line in _QUOTED.findall("\n".join(own)))
    words = re.sub(r"\n{3,}", "\n\n", _QUOTED.sub("", "\n".join(own)))
    return words.strip(), "\n\n".join(["".join(marked), *rest]).strip()


@cache
def _parser() -> Any:
    from mailparser_reply import EmailReplyParser

    return EmailReplyParser(languages=LANGUAGES)
