"""Turns a clause into a call of a tool, whose arguments are the user's own words."""

import re
from collections.abc import Callable

from assistant.language.clause import Clause
from assistant.language.locale import holds_any
from assistant.language.voice import is_pronoun
from assistant.reading.list_calls import ListCalls
from assistant.reading.reminder_calls import ReminderCalls
from assistant.tools.calculator import is_a_sum
from assistant.tools.calls import Call, PlannedCall, ToolContext
from assistant.tools.registry import call_of
from storage.records import NOTES


def step_for(clause: Clause, context: ToolContext, aside: str, is_chained: bool) -> PlannedCall | None:
    """Returns None if the clause turns out to be no request, as "cancel the gym" is without such a reminder."""
    if clause.act == "calculate":
        return _sum_in(clause, context, is_chained)
    for_reminders, for_lists = ReminderCalls(context, aside, is_chained), ListCalls(context, aside, is_chained)
    readers: dict[str, Callable[[Clause], Call | None]] = {
        **dict.fromkeys(("remind", "alarm", "timer"), for_reminders.remind),
        **dict.fromkeys(("reminders", "move", "reword", "snooze", "cancel"), for_reminders.on_reminders),
        "schedule": for_reminders.schedule,
        "agenda": for_reminders.agenda,
        **dict.fromkeys(("tick", "read", "rename", "clear"), for_lists.on_a_list),
        "add": for_lists.add,
        "todo": for_lists.todo,
        "note": for_lists.note,
        "todos": for_lists.todos,
        "notes": lambda _: call_of("read", list=NOTES),
        "clock": lambda _: call_of("clock", place=clause["words"]),
        "search": lambda _: call_of("search", words=clause["words"]) if clause["words"] else None,
    }
    call = readers[clause.act](clause) if clause.act in readers else None
    return call and PlannedCall(call.tool, call, clause.text)


def _sum_in(clause: Clause, context: ToolContext, is_chained: bool) -> PlannedCall | None:
    """The model writes a sum that is told in words, if it was ordered. Otherwise that is a question for chat."""
    tagged, words = clause["sum"], clause.text.rstrip(" .!?=").split()
    numbers = re.findall(r"\d+", clause.text)
    # The tagger may have missed the first words of the sum. A sum that leaves out a number is another sum.
    ends = (" ".join(words[start:]) for start in reversed(range(len(words))))
    for each in (tagged, *(end for end in ends if tagged in end)):
        is_whole = each and not is_pronoun(each) and re.findall(r"\d+", each) == numbers
        if is_whole and is_a_sum(each, context, is_chained):
            return PlannedCall("calculate", call_of("calculate", sum=each), clause.text)
    is_ordered = holds_any(clause.wording, "orders_a_sum")
    return PlannedCall("calculate", None, clause.text) if len(numbers) > 1 and is_ordered else None
