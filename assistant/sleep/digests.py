"""Writes one summary from the model's sentences that the sources bear out. Quotes the sources if half or more fail."""

from collections.abc import Sequence

from assistant.language.sentences import sentences
from assistant.language.terms import terms
from assistant.sleep.prompt import Prompt, tidied
from assistant.sleep.task import SleepContext
from assistant.sleep.verify import is_supported
from storage.records import Record

SOURCE_CHARACTERS = 1200
MOST_TOKENS = 100
QUOTED_LINES = EVIDENCE_LINES = 3

PROMPT = Prompt(
    "summarise",
    "Summarise these lines in two or three short sentences, one on each line. "
    "Write as their writer would, in the writer's own words. Add nothing.",
    [
        (
            "the boiler packed up again and the plumber can't come until the weekend\n"
            "how do I keep pipes from freezing?\nI am Oona, by the way\nright. we'll stay at Nadia's till it's fixed",
            "My boiler packed up and the plumber can't come until the weekend.\nWe will stay at Nadia's.",
        ),
        (
            "Ravi: Guess what, my candle stall opens in June!\nElke: Wonderful! I'm still stuck on my thesis.\n"
            "Ravi: You'll get there.\nElke: My supervisor wants another chapter.",
            "Ravi's candle stall opens in June.\nElke is still stuck on her thesis.",
        ),
    ],
)


def digest_of(lines: Sequence[str], sources: Sequence[Record], context: SleepContext) -> tuple[str, bool]:
    """Returns a summary of the lines, and whether it is extractive. A few lines are their own summary."""
    if len(lines) > QUOTED_LINES:
        shown = _most_telling(lines, len(lines))
        answer = PROMPT.complete(context.model_for(sources), "\n".join(shown), MOST_TOKENS, context.stop)
        claims = [tidied(claim, " ".join(shown)) for claim in sentences("\n".join(answer))]
        sound = [claim for claim in claims if is_supported(claim, _evidence(claim, shown), context.runtime.verifier)]
        if len(sound) > len(claims) / 2:
            return " ".join(_most_telling(sound, QUOTED_LINES)), False
    quoted = _most_telling(lines, QUOTED_LINES)
    return " ".join(f"{line}." if line[-1].isalnum() else line for line in quoted), True


def _evidence(claim: str, lines: Sequence[str]) -> str:
    """Returns only the lines that bear on a claim, since the verifier loses its way in a long premise."""
    words = set(terms(claim))
    closest = sorted(lines, key=lambda line: len(words.intersection(terms(line))), reverse=True)[:EVIDENCE_LINES]
    return " ".join(line for line in lines if line in closest and words.intersection(terms(line)))


def _most_telling(lines: Sequence[str], most: int) -> list[str]:
    """Picks the lines that add most new words, and keeps their order.

    Their total length is bounded, so that a summary costs no more in a large vault.
    """
    left = {line: set(terms(line)) for line in lines}
    chosen: set[str] = set()
    covered: set[str] = set()
    room = SOURCE_CHARACTERS
    while len(chosen) < most and (fitting := [line for line in left if len(line) <= room]):
        best = max(fitting, key=lambda line: len(left[line] - covered))
        covered |= left.pop(best)
        chosen.add(best)
        room -= len(best) + 1
    return [line for line in dict.fromkeys(lines) if line in chosen]
