from datetime import date, timedelta

from assistant import Offered, Question
from assistant.base.clock import now
from storage.records import Fact
from tests.assistant.tools.conftest import WEDNESDAY
from tests.support import only, say


def test_it_joins_reminders_with_dated_and_repeating_facts(assistant, tell):
    def fact(text, **fields):
        return Fact(text=text, at=WEDNESDAY - timedelta(days=20), subject="me", **fields)

    assistant.core.memory.save(
        [
            fact("The boiler service is on 30 March at 2pm.", when="2125-03-30"),
            fact("I have choir every Thursday at 7pm."),
            fact("Ines's birthday is on 31 March.", when="2120-03-31", attribute="birthday"),
            fact("I might go to Rome on 29 March.", when="2125-03-29", stance="wish"),
            fact("The audit is on 9 May.", when="2125-05-09"),
        ]
    )
    tell("remind me tomorrow at 9 to post the form")
    days = tell("whats on this week").text.split("\n")
    assert days[:4] == [
        "Thursday 29 March 2125",
        "• 09:00 post the form",
        "• 19:00 I have choir every Thursday at 7pm.",
        "Friday 30 March 2125",
    ]
    assert days[4].startswith("• 14:00 The boiler service")
    assert days[5:] == ["Saturday 31 March 2125", "• Ines's birthday is on 31 March."]
    assert "choir" in tell("what about next week").text


def test_an_empty_agenda_invents_nothing(tell, engine):
    assert tell("do i have anything on friday").text == "I know of nothing on Friday 30 March 2125."
    assert not engine.prompts


def test_an_appointment_is_on_it_at_once_and_a_reminder_is_offered(assistant, tell, due):
    events = list(assistant.chat.ask(Question("ive got the dentist on friday at 3pm", "c", WEDNESDAY)))
    assert "Friday 30 March 2125 at 14:00" in only(events, Offered).text
    assert not due()
    assert "• 15:00 dentist" in say(assistant, "whats on friday", "other", at=WEDNESDAY).text.replace("the ", "")
    tell("yes pls")
    assert list(due().values()) == ["Fri 30 Mar 14:00"]
    assert tell("whats on friday").text.count("dentist") == 1


def test_nothing_is_offered_for_the_past_or_in_private(tell):
    assert not tell("i had the dentist on monday at 3pm").awaits
    assert not tell("ive got the dentist on friday at 3pm", save=False).awaits


def test_a_repeat_is_listed_once_for_each_day(assistant):
    say(assistant, "remind me every 2 hours to drink water", at=now() - timedelta(hours=1))
    days = [entry.day for entry in assistant.reminders.agenda(4)]
    assert days[-3:] == [date.today() + timedelta(later) for later in (1, 2, 3)]  # noqa: DTZ011
