"""Which of the notes that the model was given its reply rests on."""

from collections.abc import Sequence

from assistant.answers.excerpts import Note
from assistant.language.cues import clauses, key_terms, numbers
from assistant.language.sentences import sentences
from assistant.language.terms import share_found, terms

# The share of a clause that a reply must repeat.
REPEATED = 0.6


def supporting(reply: str, question: str, notes: Sequence[Note], from_memory: bool) -> list[Note]:
    """The fewest notes that account for what the reply adds to the question."""
    unexplained, said = content(reply) - content(question), set(terms(reply))
    if from_memory and not unexplained:  # a plain yes or no
        return list(notes[:1])

    def is_repeated(note: Note) -> bool:
        parts = (part for sentence in sentences(note.text) for part in clauses(sentence))
        return any(key_terms(part) and share_found(part, said) >= REPEATED for part in parts)

    candidates, cited = [note for note in notes if from_memory or is_repeated(note)], []
    while best := max(candidates, key=lambda note: len(content(note.text) & unexplained), default=None):
        if unexplained.isdisjoint(content(best.text)):
            break
        cited.append(best)
        unexplained -= content(best.text)
    return cited or list(notes[:from_memory])


def content(text: str) -> set[str]:
    return key_terms(text) | numbers(text)
