"""Finds the few tools that bear on a message, so that fifty cost the model no more than five."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.language.cues import key_terms
from assistant.language.sentences import PASSAGE_CHARACTERS, sentences
from assistant.tools.interface import Tool
from models.encoders import Embedder, Vectors

MOST_SHOWN = 5
# What a tool gains, on the embedder's scale: for each word of its name in the message, and for being of the same
# server as the closest tool, which may need its help to look something up.
FOR_A_WORD, FOR_THE_SERVER = 0.12, 0.25
FURTHEST_BEHIND = 0.45  # for the tools of other servers


class Nearest(NamedTuple):
    tools: Sequence[Tool]  # the closest first
    closeness: float  # of the first


class ToolFinder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, Vectors] = {}

    def nearest(self, message: str, tools: Sequence[Tool]) -> Nearest:
        vector, words = self._embedder.query(message[:PASSAGE_CHARACTERS]), key_terms(in_words(message))

        def closeness_of(tool: Tool) -> float:
            text = f"{in_words(tool.name)}: {summary_of(tool)}"
            if text not in self._vectors:
                self._vectors[text] = self._embedder.passages([text])[0]
            shared = words & key_terms(in_words(tool.name))
            return self._embedder.closeness(float(self._vectors[text] @ vector)) + FOR_A_WORD * len(shared)

        ranked = sorted(((closeness_of(tool), tool) for tool in tools), key=lambda pair: -pair[0])
        best, closest = ranked[0]
        ranked = [(each + FOR_THE_SERVER * (tool.environment == closest.environment), tool) for each, tool in ranked]
        ranked.sort(key=lambda pair: -pair[0])
        least = ranked[0][0] - FURTHEST_BEHIND
        near = [tool for each, tool in ranked if each >= least or tool.environment == closest.environment]
        return Nearest(near[:MOST_SHOWN], best)


def summary_of(tool: Tool) -> str:
    return " ".join(sentences(tool.about)[:2])[:200]


def in_words(name: str) -> str:
    return re.sub(r"[_./-]|(?<=[a-z])(?=[A-Z])", " ", name)
