"""The check that everything the model writes must pass before it enters memory."""

from assistant.language.cues import DO_NOT_FORGET, HEDGE, NEGATION, clauses, closest, key_terms, names, numbers
from assistant.language.descriptions import APPOSITION
from assistant.language.terms import terms
from models.encoders import Verifier

# The verifier doubts chat's fragments, so a claim made wholly of the source's words needs a lower score.
LEAST_ENTAILMENT, LEAST_FOR_A_NEW_WORD = 0.35, 0.9


def is_supported(claim: str, source: str, verifier: Verifier) -> bool:
    """Whether a claim follows from the source, and takes its names, its numbers and nearly all its words from there."""
    said = set(terms(source))

    def is_new(term: str) -> bool:  # spelling out "oct", or splitting "houseshare", makes no new term
        return not any(
            term == word or (len(word) > 2 and term.startswith(word)) or (len(term) > 3 and term in word)
            for word in said
        )

    new_words = set(filter(is_new, key_terms(claim)))
    if said.isdisjoint(terms(claim)) or len(new_words) > 1 or not numbers(claim) <= numbers(source):
        return False
    if any(map(is_new, terms(" ".join(names(claim))))) or _drops_a_reservation(claim, source):
        return False
    if _describes_the_wrong_person(claim, source):
        return False
    return verifier.entailment(source, claim) >= (LEAST_FOR_A_NEW_WORD if new_words else LEAST_ENTAILMENT)


def _drops_a_reservation(claim: str, source: str) -> bool:
    """Whether the claim repeats the words that a wish or a denial governs, but leaves out the wish or the denial."""
    clause = closest(claim, clauses(DO_NOT_FORGET.sub("", source)))
    for marker in (HEDGE, NEGATION):
        if (found := marker.search(clause)) and not marker.search(claim):
            governed = key_terms(clause[found.end() :]) - key_terms(clause[: found.start()])
            if len(governed & key_terms(claim)) > len(key_terms(claim)) / 2 and not _only_introduces(claim):
                return True
    return False


def _describes_the_wrong_person(claim: str, source: str) -> bool:
    """Whether the claim gives one person's role to somebody else.

    In "She lives with her husband Jon, a baker", the verifier lets either be the baker.
    """
    return any(
        f" is {found['role']}" in claim and key_terms(found["person"]).isdisjoint(terms(claim))
        for found in APPOSITION.finditer(source)
    )


def _only_introduces(claim: str) -> bool:
    return " is called " in claim or " is named " in claim
