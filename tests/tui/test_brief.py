from datetime import timedelta

from assistant.app import brief
from assistant.base.clock import now
from tests.support import imported, objects, say


def test_the_brief_has_two_days_birthdays_to_dos_and_what_sleep_learnt(assistant, run, tmp_path):
    for text in (
        "remind me tomorrow at 9 to call Maren",
        "remind me in 4 days to mow",
        "put renew passport on my to do list",
    ):
        say(assistant, text)
    say(assistant, "I work as a glazier.")
    born = now() + timedelta(days=3)
    (card := tmp_path / "una.vcf").write_text(f"BEGIN:VCARD\nVERSION:3.0\nFN:Una\nBDAY:1984-{born:%m-%d}\nEND:VCARD\n")
    imported(assistant, card)
    list(assistant.sleep.run())
    assistant.close()
    assert run("brief").stdout.strip().split("\n\n")[1:] == [
        "Tomorrow\n• 09:00 call Maren",
        f"Birthdays\n• {born:%A}: Una's birthday",
        "To do\n• renew passport",
        "Learnt in sleep\n• I work as a glazier.",
    ]
    assert objects(run("brief", "--json"))[0]["todos"][0]["text"] == "renew passport"


def test_it_is_offered_once_a_day_and_only_with_something_to_say(assistant, monkeypatch):
    assert assistant.brief.first_today() is None
    say(assistant, "put renew passport on my to do list")
    assert assistant.brief.first_today().todos
    assert assistant.brief.first_today() is None
    monkeypatch.setattr(brief, "now", lambda: now() + timedelta(days=1))
    assert assistant.brief.first_today().todos


def test_an_empty_brief_says_so(vault, run):
    assert "Nothing is planned" in run("brief").stdout
