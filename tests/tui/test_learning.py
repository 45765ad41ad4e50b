import json
from datetime import timedelta

from assistant import Filter, LocalAssistant, load_settings
from assistant.base.clock import now
from tests.assistant.learning.tasks import JARS
from tests.support import PASSPHRASE, objects, say, write_lines
from tests.tui.driver import launch

NEW_JAR = "Label the jar: fig jam, made on 5 May 2020"


def jars_file(tmp_path):
    rows = [{"environment": "jars", "task": task, "answer": answer} for task, answer in JARS.items()]
    return write_lines(tmp_path / "my jars.jsonl", rows)


def test_teach_practises_and_learnt_shows_and_switches_the_result(run, vault, tmp_path):
    assert run("teach", jars_file(tmp_path)).stdout == "Taught 4 tasks of jars.\n"
    line = json.dumps({"text": NEW_JAR, "environment": "jars"})
    assert objects(run("ask", "--batch", "--json", "--no-save", stdin=line))[0]["answer"] == "FIG-JAM/2005"
    assert "in use · mended 4 and broke 0 of 4" in run("learnt").stdout
    [template] = objects(run("memories", "--kind", "template", "--json"))
    assert "switched off" in run("learnt", "--off", template["id"]).stdout
    assert "4 tasks" in run("imports").stdout
    run("forget", "--import", "my jars.jsonl", "--yes")
    assert "JAM" not in run("export").stdout
    assert "Cannot read" in run("teach", str(tmp_path), status=1).stderr


def test_a_call_is_shown_beside_its_result(run, vault):
    result = run("ask", "Remind me on 3 May 2095 at 9 to call Maren")
    assert '→ remind("call Maren", "on 3 May 2095 at 9")' in result.stderr
    assert "call Maren, on Tuesday 3 May 2095 at 09:00" in run("reminders").stdout


async def test_a_missed_reminder_rings_at_the_start_until_it_is_answered(vault, engine):
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        say(assistant, "Remind me in 5 minutes to [b]stir[/b]", at=now() - timedelta(hours=1))
    async with launch() as user:
        await user.see("Missed: [b]stir[/b]")
        await user.press("shift+tab", "enter")
        await user.send("/reminders")
        await user.see("You have no reminders.")


async def test_a_tools_report_is_not_markdown(vault, engine):
    async with launch() as user:
        await user.settle()
        await user.send("What is 2*3*4?")
        await user.see('→ calculate("2*3*4")')
        await user.see("2*3*4 = 24")


async def test_teaching_rating_and_switching_off_in_the_app(vault, engine, tmp_path):
    async with launch() as user:
        await user.settle()
        await user.send(f"/teach {jars_file(tmp_path)}")
        await user.send("/sleep")
        await user.send(NEW_JAR)
        await user.press("f5")
        await user.see("Marked as good")
        await user.paste("/learnt")
        await user.press("enter")
        await user.see("1 reply: 1 good, 0 bad")
        await user.press("down", "s")
        await user.see("switched off")
    with LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
        assert assistant.memory.browse(Filter(kind="template"))[0].switched_off
