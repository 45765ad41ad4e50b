"""Keeps a reply of the model's from claiming a deed, or denying that Dormouse has a memory. Only a tool does deeds."""

import re
from collections.abc import Sequence

from assistant.language.clause import only_tell
from assistant.language.cues import key_terms
from assistant.language.numbers import numbers
from assistant.language.reader import Reader
from assistant.language.replies import admits_ignorance
from assistant.language.sentences import sentence_spans
from assistant.language.spelling import without_a_guessed_currency
from assistant.language.terms import terms
from assistant.language.voice import says_i
from assistant.reading import own_replies
from assistant.reading.reading import Reading

LEAST_DEED, LEAST_DENIAL = 0.6, 0.8
_ABOUT_THE_USER = re.compile(r"(?:You're|You are|You mentioned|It seems(?: like| that)? you)\b")


class ClaimWatch:
    """Is fed a reply piece by piece, and judges each sentence as it ends."""

    def __init__(self, reader: Reader, reading: Reading, news: str = "", replies: Sequence[str] = ()) -> None:
        """`news` is the message, if the first sentence of the reply is to be all of it. `replies` came before."""
        self._reader = reader
        self._reading = reading
        self._news = news
        self._replies = replies
        self.sound = self._open = ""  # the sentences that have passed, and the rest
        self.correction: str | None = None  # once there is one, even an empty one, it ends the reply

    @property
    def text(self) -> str:
        """What can be shown so far."""
        if self.correction:
            return f"{self.sound.rstrip()} {self.correction}".lstrip()
        return self.sound if self._reading.holds_back else self.sound + self._open

    def feed(self, piece: str) -> None:
        self._open += piece
        *ended, _ = [self._open[start:end] for start, end in sentence_spans(self._open)] or [""]
        for sentence in ended:
            self._judge(sentence)

    def end(self) -> None:
        self._judge(self._open)

    def _judge(self, sentence: str) -> None:
        if self.correction is None and self._reading.claims != "ignored" and sentence.strip():
            judged = self._after_news if self._reading.claims == "after news" else self._correction_of
            self.correction = judged(sentence.strip())
        if self.correction is None:
            self.sound, self._open = self.sound + sentence, self._open[len(sentence) :]
            self.correction = "" if self._news and len(self.sound.split()) > 1 else None

    def _after_news(self, sentence: str) -> str | None:
        """News calls for no refusal, admission or stray remark either."""
        is_amiss = 1 - self._reader.reply_kinds(sentence)["other"] >= LEAST_DEED or admits_ignorance(sentence)
        is_stuck = " " in sentence and any(reply.startswith(sentence) for reply in self._replies)
        if is_amiss or (self._news and (is_stuck or _retells(sentence, self._news))):
            return "" if self.sound.strip() else own_replies.noted(self._reading.locale)
        return None

    def _correction_of(self, sentence: str) -> str | None:
        kinds, reading = self._reader.reply_kinds(sentence), self._reading
        if kinds["denial"] >= LEAST_DENIAL:
            return own_replies.not_denied(reading.locale)
        if kinds["deed"] < LEAST_DEED or reading.claims == "denials":
            return None
        if reading.offer:  # the offer that follows says by itself that no reminder is set
            return own_replies.noted(reading.locale)
        return (own_replies.only_noted if only_tell(reading.acts) else own_replies.not_done)(reading.locale)


def _retells(sentence: str, news: str) -> bool:
    """Whether it states the news again or tells users about themselves, which a small model garbles."""
    own, told = key_terms(sentence), set(terms(news))
    opens_with_its_subject = told.issuperset(terms(sentence.split()[0])) and not says_i(sentence)
    if sentence.count(" ") > 1 and _ABOUT_THE_USER.match(sentence):
        return True
    adds_a_figure = numbers(sentence) - numbers(news) or without_a_guessed_currency(sentence, news) != sentence
    return bool(adds_a_figure) or (opens_with_its_subject and len(own & told) > len(own) / 2)
