"""Writes one summary, from the model's sentences that the sources bear out."""

from collections.abc import Sequence

from assistant.inference.prompt import Prompt
from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.sleep.task import SleepContext
from assistant.sleep.tidying import tidied
from assistant.sleep.verify import is_supported
from storage.records import Record

SOURCE_CHARACTERS = 600
MOST_TOKENS, MOST_SENTENCES, EVIDENCE_LINES = 60, 2, 5
# Fewer lines are quicker read than summarised, and a summary may take only this share of their length.
LEAST_LINES, MOST_SHARE = 4, 0.7

PROMPT = Prompt(
    "summarise",
    "Sum up the notes in one sentence of at most 25 words: the main thing that happened, and what was decided. "
    "Write as their writer would. Add nothing.",
    [
        (
            "My boiler packed up.\nThe plumber can't come until the weekend.\nI bought stamps.\n"
            "The kitchen is at 9 degrees.\nWe will stay at Nadia's.",
            "My boiler packed up, so we will stay at Nadia's.",
        ),
        (
            "I rowed 5 km.\nI applied to Voltara.\nI rowed 8 km.\nVoltara interviewed me on Monday.\n"
            "I got the job.\nI rowed 7 km.",
            "I got a job at Voltara, and went rowing.",
        ),
    ],
)


def digest_of(lines: Sequence[str], sources: Sequence[Record], context: SleepContext) -> str:
    """Returns a summary of the lines, or "" if the model wrote none that is true, short and more than a copy."""
    shown = _most_telling(lines)
    given = "\n".join(shown)
    answer = PROMPT.complete(context.model_for(sources), given, MOST_TOKENS, context.stop, partly=True)
    kept: list[str] = []
    for claim in dict.fromkeys(tidied(each, given) for each in sentences("\n".join(answer))):
        fits = len(kept) < MOST_SENTENCES and len(" ".join([*kept, claim])) <= MOST_SHARE * len(given)
        if fits and is_supported(claim, _evidence(claim, shown), context.runtime.verifier):
            kept.append(claim)
    return "" if set(kept) <= set(shown) else " ".join(kept)


def _evidence(claim: str, lines: Sequence[str]) -> str:
    """Returns only the lines that bear on a claim, since the verifier loses its way in a long premise."""
    missing, chosen = set(terms(claim)), set()
    for _ in range(EVIDENCE_LINES):
        best = max(lines, key=lambda line: len(missing.intersection(terms(line))))
        if not missing.isdisjoint(terms(best)):
            chosen.add(best)
            missing.difference_update(terms(best))
    return " ".join(line for line in lines if line in chosen)


def _most_telling(lines: Sequence[str]) -> list[str]:
    """Picks the lines that add most new words, and keeps their order.

    Their total length is bounded, so that a summary costs no more in a large vault.
    """
    left = {line: set(terms(line)) for line in lines}
    chosen: set[str] = set()
    covered: set[str] = set()
    room = SOURCE_CHARACTERS
    while fitting := [line for line in left if len(line) <= room]:
        best = max(fitting, key=lambda line: len(left[line] - covered))
        covered |= left.pop(best)
        chosen.add(best)
        room -= len(best) + 1
    return [line for line in dict.fromkeys(lines) if line in chosen]
