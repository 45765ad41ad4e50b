"""The check that everything the model writes must pass before it enters memory.

The model may choose its own words. It may add no name or number, and must keep who did what, and whether they did.
"""

import difflib
import itertools
import re
from collections.abc import Callable

from assistant.language.cues import DO_NOT_FORGET, HEDGE, NEGATION, clauses, closest, key_terms, names
from assistant.language.descriptions import APPOSITION
from assistant.language.detection import locale_of
from assistant.language.lemmas import is_a_word
from assistant.language.locale import ENGLISH
from assistant.language.numbers import numbers, with_digits
from assistant.language.sentences import sentences
from assistant.language.spelling import written_out
from assistant.language.subjects import AGENT, people_in, relations_in
from assistant.language.sums import without_thousands
from assistant.language.terms import terms
from assistant.language.voice import FIRST_PERSON, OTHERS, opens_in_first_person, with_i_spelt_out
from models.encoders import Verifier

# The verifier doubts chat's fragments, so the more of a claim's words are the source's, the lower a score will do.
LEAST_ENTAILMENT, LEAST_FOR_NEW_WORDS = 0.2, 0.7
# Where the verifier cannot read the language, this share of a claim's words must be the source's.
LEAST_SHARED = 0.6
SHORTEST_WITH_A_TYPO, LIKE_A_TYPO = 6, 0.88
START_OF_A_NAME, A_SLIP = 3, 0.8
_ANOTHER_IS = re.compile(r"(?i)\W*s?he(?:['’]?s| is| was)\b")


def is_supported(claim: str, source: str, verifier: Verifier) -> bool:
    """Whether a claim follows from the source, and takes its names and numbers from there."""
    locale, is_new = locale_of(source), novelty_against(source)
    if numbers(claim, locale) - numbers(f"{source} | {with_digits(source, locale)}", locale):
        return False
    if all(map(is_new, terms(claim))) or any(map(is_new, _name_terms(claim))):
        return False
    if _drops_a_reservation(claim, source) or _describes_the_wrong_person(claim, source):
        return False
    if locale == ENGLISH and _takes_another_for_the_writer(claim, source):
        return False
    words = key_terms(claim)
    new_words = set(filter(is_new, words))
    if locale != ENGLISH:
        adds_a_denial = NEGATION.search(claim) and not NEGATION.search(source)
        return len(new_words) <= (1 - LEAST_SHARED) * len(words) and not adds_a_denial
    is_hurried = source[:1].islower()
    source, claim = (
        with_digits(without_thousands(text), locale) if numbers(claim) else text
        for text in (with_i_spelt_out(source), claim)
    )
    if verifier.entailment(source, claim) >= (LEAST_FOR_NEW_WORDS if new_words else LEAST_ENTAILMENT):
        return True
    if is_hurried and verifier.entailment(written_out(source, claim), claim) >= LEAST_FOR_NEW_WORDS:
        return True
    return not new_words and _only_adds_the_writer(claim, source) and verifier.contradiction(source, claim) < 0.5


def novelty_against(source: str) -> Callable[[str], bool]:
    """Returns a test of whether a term is new. Spelling out "oct", splitting "houseshare" or mending a typo is not."""
    said = set(terms(source))

    def is_new(term: str) -> bool:
        if (
            len(term) >= SHORTEST_WITH_A_TYPO
            and term.isalpha()
            and difflib.get_close_matches(term, said, 1, LIKE_A_TYPO)
        ):
            return False
        return not any(
            term == word
            or (term.isalpha() and ((len(word) > 2 and term.startswith(word)) or (len(term) > 3 and term in word)))
            for word in said
        )

    return is_new


def _only_adds_the_writer(claim: str, source: str) -> bool:
    """Whether a claim is one clause with its dropped "I" put back. The verifier cannot tell who else it could be."""
    clause = closest(claim, clauses(source))
    has_others = people_in(source) or names(source) or OTHERS.search(source) or AGENT.match(source)
    is_of_the_clause = not any(map(novelty_against(clause), key_terms(claim)))
    same_polarity = bool(NEGATION.search(claim)) == bool(NEGATION.search(clause))
    return opens_in_first_person(claim) and not has_others and is_of_the_clause and same_polarity


def takes_a_name_for_a_word(claim: str, source: str) -> bool:
    """As "The nurse is marking" does of "The nurse is Marek". The verifier lets that pass."""
    said, claimed = (re.findall(r"\w+", text) for text in (source, claim.lower()))
    rare = (pair for pair in itertools.pairwise(said) if _may_be_a_name(pair[1]))
    rare = (pair for pair in rare if pair[1].istitle() or not difflib.get_close_matches(pair[1], claimed, 1, A_SLIP))
    lost = {(before.lower(), word[:START_OF_A_NAME].lower()) for before, word in rare if word.lower() not in claimed}
    new = (pair for pair in itertools.pairwise(claimed) if novelty_against(source)(pair[1]))
    return any((before, word[:START_OF_A_NAME]) in lost for before, word in new)


def _may_be_a_name(word: str) -> bool:
    """Without a capital, a short word that no dictionary knows is likelier to be an abbreviation."""
    return word.isalpha() and (word.istitle() or len(word) >= SHORTEST_WITH_A_TYPO) and not is_a_word(word.lower())


def _name_terms(claim: str) -> list[str]:
    """In a script without capitals, any word may be a name."""
    caseless = (word for word in claim.split() if any(sign.isalpha() and sign.lower() == sign.upper() for sign in word))
    return terms(" ".join([*names(claim), *caseless]))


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


def _takes_another_for_the_writer(claim: str, source: str) -> bool:
    """As "I am a vet" does of "hes a vet", and "My name is Jo" of "babys name is jo". The verifier lets both pass."""
    if not opens_in_first_person(claim) or people_in(claim):
        return False
    clause = closest(claim, [part for sentence in sentences(source) for part in clauses(sentence)])
    if FIRST_PERSON.search(clause):
        return False
    if owned := re.match(r"My (\w+)", claim):
        owner = re.search(rf"(?i)\b(?:his|her|(\w{{3,}}['’]?s)) {owned[1]}\b", clause)
        is_a_person = owner and (
            not owner[1] or relations_in(owner[1]) or not is_a_word(re.sub("['’]", "", owner[1].lower()))
        )
        return bool(is_a_person or (owner and owned[1] in ("name", "birthday", "age")))
    return bool(_ANOTHER_IS.match(clause))


def _only_introduces(claim: str) -> bool:
    return " is called " in claim or " is named " in claim
