"""Reads a message that calls no tool: whether it wants something forgotten, and how far its reply is watched."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.language.clause import CHANGES, TELLING, Clause
from assistant.language.cues import HEDGE
from assistant.language.slips import may_correct
from assistant.language.times.dates import is_past, moves_a_day
from assistant.language.voice import FIRST_PERSON
from assistant.reading import own_replies
from assistant.reading.acts import SURE
from assistant.reading.offers import offer_for
from assistant.reading.reading import Reading, Wish
from assistant.tools.calls import ToolContext

LEAST_FOR_A_SET_REPLY, WORDS_ON_ABILITIES = 0.5, 20
# A reply may claim a deed if the message is this likely to have asked for one.
LEAST_HINT_OF_A_DEED, LEAST_HINT_IN_NEWS = 0.1, 0.25
_ASKS_NOTHING = {"telling", "plan", "yes", "no", "time", "more"}
_SCOPES = {"forget_last": Wish("last message"), "forget_conversation": Wish("conversation")}


def reading_of_talk(clauses: Sequence[Clause], context: ToolContext) -> Reading:
    if wish := _wish_in(clauses, context):
        return Reading(context.locale, wish=wish, claims="all")
    if reply := _own_reply(clauses, context):
        return Reading(context.locale, reply=reply)
    reading = Reading(context.locale, offer=offer_for(context.message, context))
    is_news = bool(clauses) and all(map(_is_news, clauses))
    if _may_ask_for_a_deed(clauses, context, is_news):
        return replace(reading, claims="all", holds_back=True)
    if is_news:
        return replace(reading, claims="after news", holds_back=True)
    return replace(reading, claims="all" if {clause.act for clause in clauses} <= _ASKS_NOTHING else "denials")


def _may_ask_for_a_deed(clauses: Sequence[Clause], context: ToolContext, is_news: bool) -> bool:
    if not clauses:  # a message that is all material may be a pasted request, which no tool takes up
        return True
    if is_news and all(map(_tells_of_a_move, clauses)):
        return False
    chances = (context.parser.acts(clause.text) for clause in clauses)
    of_a_deed = max(sum(each[act] for act in (*CHANGES, "errand", "undo")) for each in chances)
    return of_a_deed >= (LEAST_HINT_IN_NEWS if is_news else LEAST_HINT_OF_A_DEED)


def _is_news(clause: Clause) -> bool:
    """So is a time that puts right a slip, and a move that has been made, where no tool took them up."""
    tells = clause.act in TELLING or (clause.act == "time" and may_correct(clause.text))
    tells |= clause.act == "move" and _tells_of_a_move(clause)
    return tells and not HEDGE.search(clause.text)


def _tells_of_a_move(clause: Clause) -> bool:
    return moves_a_day(clause.text) and is_past(clause.text)


def _own_reply(clauses: Sequence[Clause], context: ToolContext) -> str | None:
    meant = [clause for clause in clauses if clause.act != "telling"]
    if len(meant) == 1 and _orders_a_move(meant[0], context):  # no reminder fits, and a model would agree to it
        return own_replies.only_noted(context.locale)
    if len(meant) != 1 or context.material or not (reply := own_replies.reply_to(meant[0].act, context.locale)):
        return None
    if meant[0].act == "abilities" and len(meant[0].text.split()) > WORDS_ON_ABILITIES:  # it asks for more than that
        return None
    return reply if context.parser.acts(meant[0].text)[meant[0].act] >= LEAST_FOR_A_SET_REPLY else None


def _orders_a_move(clause: Clause, context: ToolContext) -> bool:
    is_timed = clause.act == "move" and clause["when"] and not moves_a_day(clause.text)
    return bool(is_timed) and context.parser.acts(clause.text)["move"] >= SURE


def _wish_in(clauses: Sequence[Clause], context: ToolContext) -> Wish | None:
    clause = next((clause for clause in clauses if clause.act in ("forget", *_SCOPES)), None)
    if not clause or context.message.pasted:
        return None
    goes_on = any(len(other.text.split()) > 2 for other in clauses[clauses.index(clause) + 1 :])
    if clause.act in _SCOPES:
        return _SCOPES[clause.act]._replace(goes_on=goes_on)
    words = clause["words"]
    if quoted := context.material.get(words):
        words = f'"{quoted}"'
    if not words or words.lower() == "everything":
        return Wish("subject", "me", goes_on=goes_on) if words or clause["noun"] else None
    is_explicit = bool(clause["noun"] or FIRST_PERSON.search(words) or words[0] in "\"“'")
    return Wish("subject", words, is_explicit, goes_on)
