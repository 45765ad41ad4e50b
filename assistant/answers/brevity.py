"""Cuts a reply down to the answer. Asked for the answer alone, a small model still repeats the question around it."""

from assistant.language.cues import NEGATION
from assistant.language.questions import form_of, offers_a_choice
from assistant.language.terms import terms
from assistant.language.times.dates import is_past

# A verb that the question has in another form ("went" for "go") stands among the first words.
SUBJECT_AND_VERB = 3


def without_echo(reply: str, question: str, hint: str | None) -> str:
    """Returns `reply` without the words that only repeat the question, unless cutting could change the sense."""
    form = form_of(question)
    if form == "yes or no" or NEGATION.search(reply) or offers_a_choice(question) or "\n" in reply:
        return reply
    if form == "date":
        return hint if hint and hint in reply else reply
    words, asked = reply.split(), set(terms(question))

    def is_new(index: int, word: str) -> bool:
        """Whether a word adds to the question. Capitals count, since "Will" and "US" look like function words."""
        is_a_name = (
            index > 0 and word[0].isupper() and not terms(word) and word.strip(".,") not in f"I {question}".split()
        )
        return is_a_name or not asked.issuperset(terms(word))

    new = [index for index, word in enumerate(words) if is_new(index, word)]
    if new[1:] and 0 < new[0] < SUBJECT_AND_VERB and terms(" ".join(words[new[0] + 1 : new[1]])):
        del new[0]
    if not new:
        return reply
    start = new[0] - (new[0] > 0 and words[new[0] - 1].lower().lstrip('"“') in ("a", "an", "the"))
    # The noun that ends the answer may be the question's own, as in "a poetry class". Its verb ends the answer.
    rest = range(new[-1] + 1, len(words))
    end = next((index for index in rest if is_past(words[index]) or (new[0] and not terms(words[index]))), len(words))
    if (new[0], end) == (0, len(words)):
        return reply
    return " ".join(words[start:end]).rstrip(",.")
