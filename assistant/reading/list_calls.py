"""Turns a clause about a list, the to-dos or the notes into a call."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.language.clause import NO_ROLE, Clause
from assistant.language.cues import key_terms
from assistant.language.lemmas import is_a_word
from assistant.language.locale import holds_any
from assistant.language.questions import form_of
from assistant.language.terms import terms
from assistant.language.voice import is_pronoun
from assistant.tools import lists
from assistant.tools.calls import Call, Refusal, ToolContext
from assistant.tools.registry import call_of
from storage.records import NOTES, Note, of_kind

ANSWERING = 0.0  # on the reranker's scale
POSSIBLY_AN_ITEM = 0.01


@dataclass(frozen=True)
class ListCalls:
    context: ToolContext
    aside: str  # what was said just before the clause, to which "it" may point
    is_chained: bool  # whether another step comes first

    def add(self, clause: Clause) -> Call | None:
        if listed := _listed_after_a_sign(clause):
            return self._add(*listed)
        return self._add(_all_the_items(clause) or _pronoun_in(clause), clause["list"], bool(clause["noun"]))

    def note(self, clause: Clause) -> Call | None:
        return self._add(clause["what"] or "it", NOTES)

    def _add(self, items: str, name: str, names_a_list: bool = True) -> Call | None:
        if not (name or names_a_list or self._handled_items or lists.open_items(self.context.memory)):
            return None
        if (not items or is_pronoun(items)) and not self.is_chained:
            items = " ".join(self.context.material) or items
            if items and is_pronoun(items) and self.aside:
                if name != NOTES:  # as in "We are out of string. Put it on the list."
                    return call_of("add", items=self._thing_in(self.aside) or items, list=name)
                items = self.aside
        return call_of("add", items=items, list=name)

    def todo(self, clause: Clause) -> Call | None:
        """A task goes to the to-do list, unless another list is named."""
        named = self.context.read_as(clause.text, "add")
        is_for_another = named["list"] and named["noun"] and named["items"] == clause["items"]
        return self._add(clause["items"], named["list"] if is_for_another else lists.TODO)

    def todos(self, clause: Clause) -> Call:
        """With nothing to do, "whats left" is about the list that was just used."""
        is_of_that_list = self._handled_items and not lists.open_items(self.context.memory, lists.TODO)
        is_of_that_list = is_of_that_list and not holds_any(clause.text, "todo")
        return call_of("read", list=self._handled_items[-1].list if is_of_that_list else lists.TODO)

    def _thing_in(self, aside: str) -> str:
        clause = self.context.read_as(aside, "add")
        return clause["items"] or clause.loose_words

    def on_a_list(self, clause: Clause) -> Call | None:
        context, name, items = self.context, clause["list"], clause["items"]
        is_kept = bool(lists.known_as(context.memory, name) if name else lists.list_names(context.memory))
        if clause.act == "tick" and not (is_kept and (name or clause["noun"])):
            is_meant = self._is_on_a_list(items) or (is_kept and bool(self._handled_items))
        elif clause.act == "read":
            is_meant = is_kept or not (_is_about_more(clause) or self._memory_tells_of(clause.text))
        else:
            is_meant = is_kept and bool(name or clause["noun"] or self._handled_items)
        is_meant = is_meant or (clause.act != "read" and bool(name and clause["noun"]))
        return call_of(clause.act, items=items or clause["all"], list=name, name=clause["name"]) if is_meant else None

    def _is_on_a_list(self, items: str) -> bool:
        try:
            return any(found for _, found in lists.matches(self.context, items, ""))
        except Refusal:
            return False

    def _memory_tells_of(self, question: str) -> bool:
        """Whether a list that no tool keeps, such as a bucket list, was spoken of."""
        if not (search := self.context.search):
            return False
        hits = search.find(search.query(question, self.context.message.at.date(), ()), 3)
        told = (hit for hit in hits if getattr(hit.record, "role", "user") == "user" and hit.record.text != question)
        return any((hit.relevance or -1) > ANSWERING and not self.context.parser.is_a_request(hit.text) for hit in told)

    @property
    def _handled_items(self) -> Sequence[Note]:
        return of_kind([*self.context.last.read, *self.context.last.changed], Note)


def _listed_after_a_sign(clause: Clause) -> tuple[str, str] | None:
    """Returns the items and the name in "a shed list - twine, name tags", whatever the tagger made of the items."""
    noun = next((word for word in clause.words if word.role == "noun"), None)
    sign = noun and re.match(r" ?[:–-] (?=.*,)", clause.text[noun.end :])
    if not (noun and sign):
        return None
    before = replace(clause, words=tuple(word for word in clause.words if word.end <= noun.end))
    return clause.text[noun.end + sign.end() :].rstrip(" .!?"), before["list"]


def _all_the_items(clause: Clause) -> str:
    """A lone word after the last item may be the end of its name, and a word too many is the lesser harm."""
    last = max((at for at, word in enumerate(clause.words) if word.role == "items"), default=len(clause.words))
    after = list(itertools.takewhile(lambda word: word.role == NO_ROLE, clause.words[last + 1 :]))
    spare = [(word, text) for word in after if terms(text := clause.text[word.start : word.end])]
    is_cut_off = len(spare) == 1 and spare[0][0] == after[0] and after[0].chances["items"] >= POSSIBLY_AN_ITEM
    end = spare[0][1] if is_cut_off and is_a_word(spare[0][1]) else ""
    return " ".join(filter(None, [_first_item_missed(clause), clause["items"], end]))


def _first_item_missed(clause: Clause) -> str:
    """Returns a lone word between "list" and the items, as in "need a shed list twine canes"."""
    for noun, word, item in zip(clause.words, clause.words[1:], clause.words[2:], strict=False):
        is_between = (noun.role, word.role, item.role) == ("noun", NO_ROLE, "items")
        text = clause.text[word.start : word.end]
        if is_between and key_terms(text) and is_a_word(text) and word.chances["items"] >= POSSIBLY_AN_ITEM:
            return text
    return ""


def _is_about_more(clause: Clause) -> bool:
    """Whether a yes or a no is wanted about something of which a list is only a part, such as a way of keeping one."""
    return form_of(clause.text) == "yes or no" and len(terms(clause.wording)) > 2


def _pronoun_in(clause: Clause) -> str:
    return next(filter(is_pronoun, (clause.text[w.start : w.end] for w in clause.words if w.role == NO_ROLE)), "")
