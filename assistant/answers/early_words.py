"""Finds the start of a reply that can be shown before the whole reply is checked."""

import itertools
import re

from assistant.answers.briefing import Briefing
from assistant.answers.evidence import is_sure
from assistant.language.questions import form_of

_NEUTRAL = {"you", "your", "the", "a", "an", "is", "are", "was", "were"}
# With these words a reply speaks of itself, turns a claim round, or begins a part that the check may cut off.
_NEVER = {"i", "me", "my", "we", "our", "no", "not", "and", "so", "which", "but", "as", "according"}


def safe_start(draft: str, briefing: Briefing) -> str:
    """Returns the draft's first whole words, while they only repeat the question or an answer the finder is sure of."""
    if not (briefing.query and briefing.excerpts):
        return ""
    best, question = briefing.excerpts[0], briefing.query.text
    if not (best.finding and is_sure(best)) or form_of(question) == "yes or no":
        return ""
    answer = best.finding.text if best.finding.text == briefing.hint else ""
    allowed = (_NEUTRAL | set(re.findall(r"\w+", f"{question} {answer}".casefold()))) - _NEVER
    ended = re.findall(r"\s*\S+(?=\s)", draft.lstrip())
    return "".join(itertools.takewhile(lambda word: word.strip().casefold() in allowed, ended))
