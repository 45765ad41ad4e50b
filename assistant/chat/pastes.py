"""Decides whether text pasted into a message is material, or a part of what the user says."""

import re

from msgspec.structs import replace

from assistant.chat.events import Question
from assistant.language.clause import CHANGES
from assistant.language.parser import Parser
from assistant.reading.acts import act_among

# A shorter paste is likely to be a name or an address.
MATERIAL_CHARACTERS = 200
LEAST_RISK = 0.3
_RISKY = (*CHANGES, "undo", "yes", "forget", "forget_last", "forget_conversation")


def is_material(paste: str) -> bool:
    """Whether a paste is material by its size alone. Any other belongs in `Question.short_pastes`."""
    return len(paste) >= MATERIAL_CHARACTERS or "\n" in paste.strip()


def with_pastes_settled(question: Question, parser: Parser) -> Question:
    """Returns the question with those short pastes marked as material that could otherwise change something."""
    risky = [span for span in question.short_pastes if _could_set_off_a_tool(question.text[slice(*span)], parser)]
    return replace(question, pasted=tuple(sorted([*question.pasted, *risky])), short_pastes=())


def _could_set_off_a_tool(paste: str, parser: Parser) -> bool:
    parts = dict.fromkeys([paste, *(part for part in re.split(r"[.,;!?] ", paste) if len(part.split()) > 1)])
    return any(
        act_among(part, chances, None) in _RISKY or sum(map(chances.__getitem__, _RISKY)) >= LEAST_RISK
        for part, chances in zip(parts, map(parser.acts, parts), strict=True)
    )
