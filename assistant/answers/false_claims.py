"""Keeps a reply of the model's from claiming a deed, or denying that Dormouse has a memory. Only a tool does deeds."""

from assistant.language.clause import TELLING
from assistant.language.reader import Reader
from assistant.language.replies import admits_ignorance
from assistant.language.sentences import sentence_spans
from assistant.reading import own_replies
from assistant.reading.reading import Reading

LEAST_DEED, LEAST_DENIAL = 0.6, 0.8


class ClaimWatch:
    """Is fed a reply piece by piece, and judges each sentence as it ends."""

    def __init__(self, reader: Reader, reading: Reading) -> None:
        self._reader = reader
        self._reading = reading
        self._sound = self._open = ""  # the sentences that have passed, and the rest
        self.correction: str | None = None

    @property
    def text(self) -> str:
        """What can be shown so far. Once there is a `correction`, that ends it."""
        if self.correction:
            return f"{self._sound.rstrip()} {self.correction}".lstrip()
        return self._sound if self._reading.holds_back else self._sound + self._open

    def feed(self, piece: str) -> None:
        self._open += piece
        *ended, _ = [self._open[start:end] for start, end in sentence_spans(self._open)] or [""]
        for sentence in ended:
            self._judge(sentence)

    def end(self) -> None:
        self._judge(self._open)

    def _judge(self, sentence: str) -> None:
        if not self.correction and self._reading.claims != "ignored" and sentence.strip():
            kinds = self._reader.reply_kinds(sentence.strip())
            is_amiss = 1 - kinds["other"] >= LEAST_DEED or admits_ignorance(sentence)
            if self._reading.claims == "after news" and is_amiss:  # news calls for no refusal or admission either
                self.correction = own_replies.noted(self._reading.locale)
            elif kinds["denial"] >= LEAST_DENIAL:
                self.correction = own_replies.not_denied(self._reading.locale)
            elif kinds["deed"] >= LEAST_DEED and self._reading.claims != "denials":
                # An offer follows, which says by itself that no reminder is set.
                is_told = self._reading.acts and TELLING.issuperset(self._reading.acts)
                say = own_replies.only_noted if is_told else own_replies.not_done
                say = own_replies.noted if self._reading.offer else say
                self.correction = say(self._reading.locale)
        if not self.correction:
            self._sound, self._open = self._sound + sentence, self._open[len(sentence) :]
