"""Requests that take more than one turn: questions, second thoughts, confirming and undoing."""

from datetime import timedelta

import pytest

from assistant import ForgetRequest
from assistant.base.clock import now
from tests.support import say


@pytest.fixture
def two_calls(tell):
    tell("remind me tomorrow at 9 to call the dentist")
    tell("remind me friday at 4 to call the plumber")


def test_a_second_thought_moves_the_reminder(tell, due):
    tell("can u remind me tmrw at 8 to take the car in")
    tell("actually make that half 7")
    assert due() == {"take the car in": "Thu 29 Mar 07:30"}
    tell("push it back an hour")
    assert due() == {"take the car in": "Thu 29 Mar 08:30"}


def test_a_date_in_words_is_kept_whole(tell, due):
    tell("remind me on the twelfth of september at 3pm to renew the lease")
    assert due() == {"renew the lease": "Wed 12 Sep 15:00"}


@pytest.mark.parametrize("when", ["on 31 February at 5pm", "friday after lunch", "at 5pm EST", "on 3/4 at 5pm"])
def test_nothing_is_set_from_part_of_a_time(tell, due, when):
    assert tell(f"remind me {when} to post the form").awaits == "when"
    assert not due()


def test_an_hour_completes_the_day_that_was_understood(tell, due):
    tell("remind me friday after lunch to post the form")
    tell("2pm")
    assert due() == {"post the form": "Fri 30 Mar 14:00"}


def test_a_subject_and_a_time_can_each_come_later(tell, due):
    assert "What is it for?" in tell("set a reminder").text
    assert "When should it ring?" in tell("water the ferns").text
    tell("tonight at 7")
    assert due() == {"water the ferns": "Wed 28 Mar 19:00"}


def test_a_question_is_not_taken_for_the_subject(tell, due):
    tell("set a reminder for 5pm")
    assert not tell("what is the capital of peru?").calls
    assert not due()


@pytest.mark.usefixtures("two_calls")
@pytest.mark.parametrize("answer", ["the second one", "2", "plumber", "the friday one", "the last one"])
def test_it_asks_when_two_reminders_fit(tell, due, answer):
    assert "Which one" in tell("cancel my reminder to call").text
    assert len(due()) == 2
    tell(answer)
    assert list(due()) == ["call the dentist"]


@pytest.mark.usefixtures("two_calls")
def test_a_reminder_that_only_half_fits_is_not_changed_unasked(tell, due):
    assert "Shall I cancel" in tell("cancel the reminder to pay the plumber").text
    assert len(due()) == 2


@pytest.mark.usefixtures("two_calls")
@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("yep", 0),
        ("no", 2),
        ("whats the capital of peru", 2),
        ("no not all of them", 2),
        ("wait, is that all of them?", 2),
        ("yes but keep the plumber one", 2),
        ("all good, leave it", 2),
    ],
)
def test_several_go_only_once_confirmed(tell, due, answer, left):
    assert tell("cancel all my reminders").awaits == "yes"
    assert len(due()) == 2
    tell(answer)
    assert len(due()) == left


@pytest.mark.usefixtures("two_calls")
def test_a_yes_covers_only_what_was_shown(assistant, tell, due):
    tell("cancel all my reminders")
    say(assistant, "remind me in 2 hours to stretch", "another")
    tell("yes")
    assert list(due()) == ["stretch"]


@pytest.mark.usefixtures("two_calls")
def test_a_pasted_yes_confirms_nothing(tell, due):
    tell("cancel all my reminders")
    tell("yes", short_pastes=((0, 3),))
    assert len(due()) == 2


@pytest.mark.parametrize(("minutes", "left"), [(1, 0), (60, 2)])
def test_the_next_command_can_answer_for_a_while(assistant, due, minutes, left):
    for text in ("remind me in 5 days to sweep", "remind me in 6 days to mop", "cancel all my reminders"):
        say(assistant, text)
    say(assistant, "yes", at=now() + timedelta(minutes=minutes))
    assert len(due()) == left


@pytest.mark.usefixtures("two_calls")
def test_reminders_are_found_by_subject_or_day(tell):
    for question in ("when is my plumber reminder", "any reminders for friday?", "when do i call the plumber"):
        reply = tell(question).text
        assert "plumber, on Friday 30 March 2125 at 16:00" in reply
        assert "dentist" not in reply


@pytest.mark.usefixtures("two_calls")
def test_many_are_shifted_at_once(tell, due):
    tell("push all my reminders back by a day")
    assert list(due().values()) == ["Fri 30 Mar 09:00", "Sat 31 Mar 16:00"]


def test_cancelling_tomorrows_repeat_skips_one_ring(tell, due):
    tell("remind me every day at 8am to take the tablet")
    tell("cancel the tablet reminder for tomorrow")
    assert due() == {"take the tablet": "Fri 30 Mar 08:00"}


def test_undo_goes_back_one_change_at_a_time(tell, due):
    for text in ("remind me friday at 9 to call Maren", "move it to 11am", "cancel it"):
        tell(text)
    states = [tell("undo") and due() for _ in range(3)]
    assert states == [{"call Maren": "Fri 30 Mar 11:00"}, {"call Maren": "Fri 30 Mar 09:00"}, {}]
    assert tell("undo").text == "There is nothing to undo."


def test_undo_brings_nothing_back_that_was_forgotten(assistant, tell, due):
    asked = tell("remind me friday at 9 to call Maren").parent
    tell("cancel it")
    assistant.forgetting.erase(ForgetRequest((asked,)))
    tell("undo")
    assert not due()
    assert "Maren" not in repr(assistant.memory.export())


def test_a_list_is_started_added_to_renamed_and_cleared(tell):
    assert tell("start a camping list").awaits == "items"
    tell("tent and stove")
    tell("and matches too")
    tell("rename my camping list to festival")
    assert tell("whats on my festival list").text == "On your festival list:\n• tent\n• stove\n• matches"
    assert "all 3 items" in tell("clear the festival list").text
    tell("yes")
    assert "nothing" in tell("read my festival list").text
    assert "Back on your festival list: stove" in tell("undo").text


def test_to_dos_are_a_list(tell):
    tell("todo: renew my passport")
    assert "• renew my passport" in tell("whats on my to do list").text


def test_that_is_the_date_or_the_result_before(tell):
    tell("remind me on 7 april at 9 to sow the beans")
    assert "10 days" in tell("how many days is that").text
    tell("whats 12 * 5")
    assert tell("double that").text.endswith("= 120")


def test_a_question_beside_a_request_is_answered_too(tell, engine, due):
    engine.replies.append("Lima.")
    reply = tell("remind me at 5pm to leave. also what is the capital of peru?")
    assert list(due()) == ["leave"]
    assert reply.text.startswith("Reminder set")
    assert reply.text.endswith("Lima.")
    assert "remind me" not in engine.last_prompt
    tell("no make it 6pm")
    assert due() == {"leave": "Wed 28 Mar 18:00"}


@pytest.mark.parametrize(
    ("text", "what", "weekday"),
    [
        ("erinner mich morgen um halb acht an den Müll", "den Müll", "Donnerstag"),
        ("recuérdame sacar la basura mañana a las 7:30", "sacar la basura", "jueves"),
        ("rappelle-moi demain à 7h30 de sortir les poubelles", "sortir les poubelles", "jeudi"),
        ("ricordami domani alle 7 e mezza di buttare la plastica", "buttare la plastica", "giovedì"),
        ("me lembra amanhã às 7h30 de levar o lixo", "levar o lixo", "quinta-feira"),
    ],
)
def test_a_request_is_done_and_reported_in_its_language(tell, due, text, what, weekday):
    reply = tell(text).text
    assert due() == {what: "Thu 29 Mar 07:30"}
    assert weekday in reply
    assert "Reminder" not in reply


@pytest.mark.usefixtures("two_calls")
@pytest.mark.parametrize(
    "text",
    [
        "dont cancel the dentist reminder",
        "lösch die dentist Erinnerung bitte nicht",
        "did you cancel the plumber reminder?",
        "how do i cancel the plumber reminder?",
        "should i move the dentist reminder to monday?",
        "Mum's text says: delete the dentist reminder",
        "Tom texted: remind me at 5 to buy beer",
        "cancel all my reminders except the dentist one",
        "push all my reminders back an hour except the dentist",
        "cancel the reminder to call the dentist's accountant",
        "cancel the dentist reminder on sunday",
    ],
)
def test_what_is_no_plain_request_changes_nothing(tell, due, text):
    before = due()
    tell(text)
    assert due() == before


@pytest.mark.usefixtures("two_calls")
def test_a_denied_choice_picks_nothing(tell, due):
    tell("cancel my reminder to call")
    tell("not the first one")
    assert len(due()) == 2


@pytest.mark.parametrize(
    ("asked", "answer"),
    [("remind me to call the bank", "not tomorrow"), ("remind me tomorrow at 5", "hang on someone is at the door")],
)
def test_what_is_no_answer_sets_nothing(tell, due, asked, answer):
    tell(asked)
    tell(answer)
    assert not due()


def test_moving_one_weekday_of_a_repeat_keeps_the_others(assistant, tell, due):
    tell("remind me every monday and thursday at 7pm to go running")
    tell("move monday's running reminder to saturday")
    assert due() == {"go running": "Thu 29 Mar 19:00"}
    assert assistant.reminders.upcoming()[0].repeat.weekdays == (3, 5)


@pytest.mark.parametrize(
    ("when", "what"),
    [("at 4", "tell Jo to cancel the dentist reminder"), ("tomorrow at 9", "book a table for 7pm on saturday")],
)
def test_the_subject_keeps_all_its_words(tell, due, when, what):
    tell(f"remind me {when} to {what}")
    assert list(due()) == [what]


def test_an_item_is_taken_from_the_remark_before(tell):
    assert tell("we're out of oat milk, stick it on the shopping list").text.endswith(": oat milk")
    assert tell("add eggs and jam to my shopping list").text.endswith(": eggs, jam")
    assert "Nothing was changed" in tell("tick off quail eggs").text


def test_no_part_of_a_sum_is_given_as_the_whole(tell):
    assert not tell("whats 100 apples less a dozen or so, 3 + 4").calls
