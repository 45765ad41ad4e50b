"""Works out which of the excerpts given to the model its reply rests on."""

from collections.abc import Sequence

from assistant.answers.excerpts import Excerpt
from assistant.language.cues import clauses, key_terms
from assistant.language.numbers import numbers
from assistant.language.sentences import sentences
from assistant.language.terms import share_found, terms

# The share of a clause that a reply must repeat.
REPEATED = 0.6


def supporting(reply: str, question: str, excerpts: Sequence[Excerpt], from_memory: bool) -> list[Excerpt]:
    """Returns the fewest excerpts that account for what the reply adds to the question."""
    unexplained, said = content(reply) - content(question), set(terms(reply))
    if from_memory and not unexplained:  # a plain yes or no
        return list(excerpts[:1])

    def is_repeated(excerpt: Excerpt) -> bool:
        parts = (part for sentence in sentences(excerpt.text) for part in clauses(sentence))
        return any(key_terms(part) and share_found(part, said) >= REPEATED for part in parts)

    candidates, cited = [excerpt for excerpt in excerpts if from_memory or is_repeated(excerpt)], []
    while best := max(candidates, key=lambda excerpt: len(content(excerpt.text) & unexplained), default=None):
        if unexplained.isdisjoint(content(best.text)):
            break
        cited.append(best)
        unexplained -= content(best.text)
    return cited or list(excerpts[:from_memory])


def content(text: str) -> set[str]:
    """Returns the key terms and the numbers in `text`."""
    return key_terms(text) | numbers(text)
