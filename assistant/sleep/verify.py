"""The check that everything the model writes must pass before it enters memory."""

from assistant.terms import terms
from models.encoders import Verifier

LEAST_ENTAILMENT = 0.8
# Words that turning a fragment into a sentence needs, and that add no content.
_GLUE = frozenset(terms("name called named work live now currently anymore years old go get got use asked said told"))


def is_supported(claim: str, source: str, verifier: Verifier) -> bool:
    """The claim says something, takes its content words from the source, and follows from it."""
    content = set(terms(claim)) - _GLUE
    if not content or not content <= set(terms(source)):
        return False
    return verifier.entailment(source, claim) >= LEAST_ENTAILMENT
