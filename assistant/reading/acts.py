"""Chooses the act of a clause from the head's probabilities and, where those leave doubt, a second opinion."""

from collections.abc import Callable, Mapping

from assistant.language.clause import TALK, likeliest

# An act with less than the first is never asked about, and one with the second needs no second opinion.
LEAST_OPTION, SURE = 0.1, 0.75

# Is given a clause and some acts, and picks one of them or none.
SecondOpinion = Callable[[str, list[str]], str | None]


def act_among(text: str, chances: Mapping[str, float], second_opinion: SecondOpinion | None) -> str:
    """The kinds of talk count as one, since doubt among them changes nothing."""
    talk = {act: chances[act] for act in TALK}
    merged = {act: chance for act, chance in chances.items() if act not in TALK} | {likeliest(talk): sum(talk.values())}
    act = likeliest(merged)
    options = sorted((each for each in merged if merged[each] >= LEAST_OPTION), key=lambda each: -merged[each])
    if second_opinion and merged[act] < SURE and len(options) > 1:
        return second_opinion(text, options) or act
    return act
