"""A correction of how a message was read holds for the next like message."""

import pytest

from assistant import ForgetRequest
from assistant.language import training_rows
from assistant.language.features import act_features
from storage.records import Experience
from tests.support import say

MISREAD, ALIKE = "kerplunk the dentist friday at 9", "kerplunk the plumber monday at 10"


def reminders(assistant):
    return [each.text for each in assistant.reminders.upcoming()]


def test_it_is_done_again_holds_for_the_next_and_goes_when_forgotten(assistant):
    first = say(assistant, MISREAD, "c")
    assert reminders(assistant) == []
    say(assistant, "no i wanted that as a reminder", "c")
    say(assistant, ALIKE)
    assert sorted(text.split()[-1] for text in reminders(assistant)) == ["dentist", "plumber"]

    assert not say(assistant, "kerplunk was my favourite game as a child").calls

    [case] = (case for case in assistant.core.memory.all(Experience) if case.weights)
    raised = {feature for _, feature, _ in case.weights}
    assert all(raised.isdisjoint(act_features(text)) for text, act in training_rows.act_examples() if act != "remind")

    assistant.forgetting.erase(ForgetRequest((first.parent,)))
    assert not say(assistant, "kerplunk the roofer tuesday at 11").calls


def test_what_was_wrongly_done_is_taken_back(assistant):
    say(assistant, "remind me tomorrow at 9 to buy stamps", "c")
    say(assistant, "sorry i was only telling you, not asking", "c")
    assert reminders(assistant) == []


@pytest.mark.parametrize(
    "text", ["no i meant saturday", "no i meant 11", "thanks for that reminder", "and a reminder to ring mum at 5"]
)
def test_other_second_thoughts_teach_the_reader_nothing(assistant, text):
    say(assistant, "put stamps on my shopping list", "c")
    say(assistant, text, "c")
    assert not any(case.weights for case in assistant.core.memory.all(Experience))


def test_undo_after_a_correction_takes_back_the_correction(assistant):
    say(assistant, "remind me tomorrow at 8 to take my pills", "c")
    say(assistant, "add ring the dentist friday at 9 to my todo list", "c")
    assert say(assistant, "no i meant a reminder", "c").calls[0] == "undo()"
    say(assistant, "undo", "c")
    assert reminders(assistant) == ["take my pills"]


def test_naming_another_list_is_no_misreading(assistant):
    say(assistant, "add milk to my camping list", "c")
    say(assistant, "whats on my list", "c")
    say(assistant, "no, I meant the shopping list", "c")
    assert not any(case.environment == "reading" for case in assistant.core.memory.all(Experience))
