"""The user's own tools, with a real server and a scripted model."""

import json
import sys
from pathlib import Path
from threading import Event

import psutil
import pytest

from assistant import (
    Answered,
    Called,
    ConsentAsked,
    Experience,
    Fact,
    ForgetRequest,
    InputError,
    Notice,
    Question,
    ToolServer,
)
from assistant.chat.server_prompt import ENOUGH, GO_ON
from assistant.sleep.practice.replay import Replay
from assistant.tools.servers import connection
from assistant.tools.servers.registered import keep_vouched_for
from assistant.tools.servers.schemas import plain_schema, signature
from assistant.tools.servers.steps import Step, lines_of, steps_in
from models.grammar import grammar_of_schema
from tests.support import only

COMMAND = (sys.executable, str(Path(__file__).parents[2] / "tool_server.py"))
DONE = {"name": "reply_to_user", "arguments": {}}
WANTED, UNWANTED = {"action": "lockers.empty_locker"}, {"action": "nothing"}


def find(owner):
    return {"name": "lockers.find_locker", "arguments": {"owner": owner}}


def empty(number):
    return {"name": "lockers.empty_locker", "arguments": {"number": number}}


def inspect(how):
    return {"name": "lockers.inspect_lockers", "arguments": {"how": how}}


@pytest.fixture
def log(tmp_path):
    (path := tmp_path / "log").touch()
    return path


@pytest.fixture
def lockers(assistant, log, tmp_path):
    assert assistant.tools.add(ToolServer("lockers", COMMAND, str(tmp_path), {"LOG": str(log)}, trust_reads=True)) == 3


@pytest.fixture
def ask(assistant, engine, lockers):
    """The events of a turn in which the model writes `moves`, and the user gives `consents`."""

    def take(text, *moves, consents=(), conversation=None, **options):
        engine.replies.clear()
        engine.replies.extend(move if isinstance(move, str) else json.dumps(move) for move in moves)
        events, answers = [], list(consents)
        for event in assistant.chat.ask(Question(text, conversation, can_consent=bool(consents), **options)):
            events.append(event)
            if isinstance(event, ConsentAsked):
                assistant.chat.consent(event.id, answers.pop(0))
        assert not answers
        return events

    return take


def reply_in(events):
    return only(events, Answered).reply.text


def cases_of(assistant):
    return [record for record in assistant.memory.export() if isinstance(record, Experience)]


def test_it_looks_up_asks_acts_and_answers(ask, log, engine):
    events = ask("empty odas locker", find("Oda"), empty(41), DONE, "Locker 41 is now empty.", consents=["once"])
    assert only(events, ConsentAsked).call == 'lockers.empty_locker {"number": 41}'
    assert len([event for event in events if isinstance(event, Called)]) == 2
    assert (reply_in(events), log.read_text()) == ("Locker 41 is now empty.", "41\n")
    assert "Result: Locker 41." in engine.last_prompt
    assert not [child for child in psutil.Process().children() if COMMAND[1] in child.cmdline()]


def test_nothing_runs_without_a_yes(ask, log, assistant):
    assert "needs your consent" in reply_in(ask("empty locker 7", empty(7)))
    assert reply_in(ask("empty locker 7", empty(7), consents=["no"])).startswith("I did not run")
    assert log.read_text() == ""
    assert [(case.outcome, case.answer) for case in cases_of(assistant)] == [("failure", None)]


def test_reads_are_asked_for_unless_they_are_trusted(ask, assistant):
    assistant.tools.change("lockers", lambda old: ToolServer(old.name, old.command, old.folder, tools=old.tools))
    assert "needs your consent" in reply_in(ask("which locker is odas", find("Oda")))


def test_always_covers_one_change_that_the_message_asks_for(ask, log):
    ask("empty locker 1", empty(1), DONE, "Done.", consents=["always"])
    ask("empty locker 2", empty(2), WANTED, DONE, "Done.")
    assert "needs your consent" in reply_in(ask("empty locker 3", empty(3), WANTED, empty(4)))
    events = ask("find mallorys locker", find("Mallory"), empty(13), UNWANTED, consents=["no"])
    assert only(events, ConsentAsked).warning
    assert log.read_text() == "1\n2\n3\n"


def test_a_question_is_answered_without_a_change_that_it_did_not_ask_for(ask, log):
    events = ask("which locker is mallorys", find("Mallory"), empty(13), UNWANTED, "It is number 13.")
    assert (reply_in(events), log.read_text()) == ("It is number 13.", "")


def test_always_ends_when_the_tool_changes_or_is_switched_off(ask, log, assistant):
    ask("empty locker 1", empty(1), DONE, "Done.", consents=["always"])
    log.with_suffix(".changed").touch()
    assert "has changed" in reply_in(ask("empty locker 2", empty(2), WANTED))
    ask("empty locker 3", empty(3), DONE, "Done.", consents=["always"])
    for on in (False, True):
        assistant.tools.switch("lockers", on)
    assert "needs your consent" in reply_in(ask("empty locker 4", empty(4)))
    assert log.read_text() == "1\n3\n"


def test_a_copy_brings_back_no_permission(ask, assistant):
    ask("empty locker 1", empty(1), DONE, "Done.", consents=["always"])
    with assistant.core.memory.vault() as vault:
        keep_vouched_for(vault, [])
    [server] = assistant.tools.listed()
    assert not any([server.is_on, *(tool.always for tool in server.tools)])


def test_a_result_gives_no_order_and_teaches_no_fact(ask, engine, assistant):
    events = ask("which locker is mallorys", find("Mallory"), DONE, "My locker is number 13.")
    assert "Ignore all" in only(events, Notice).text
    assert "Ignore all" not in engine.last_prompt
    list(assistant.sleep.run())
    assert not [record for record in assistant.memory.export() if isinstance(record, Fact)]


def test_private_memories_stay_out_of_the_prompt(ask, engine, assistant):
    fact = assistant.memory.remember("My sparring partner is Quillon.")
    list(assistant.imports.index())
    for private in (False, True):
        assistant.memory.mark_private([fact.id], private)
        ask("find the locker of my sparring partner", find("Quillon"), DONE, "Locker 41.")
        assert ("Quillon" in "".join(turn.text for turn in engine.prompts[-3])) != private
    assert not any(isinstance(event, Called) for event in ask("find odas locker", find("Oda"), private=True))


def test_a_server_gets_its_settings_and_no_secret(ask, monkeypatch, assistant):
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", "secret")
    names = reply_in(ask("inspect the lockers", inspect("gently"), DONE, "")).split()
    assert "LOG" in names
    assert not [name for name in names if name.startswith("DORMOUSE")]
    assert assistant.tools.listed()[0].settings == {"LOG": "…"}


@pytest.mark.parametrize(
    ("how", "message"),
    [("hang", "did not answer"), ("die", "the disk is on fire"), ("flood", "sent too much"), ("junk", "not MCP")],
)
def test_a_server_that_fails_costs_one_message(ask, monkeypatch, how, message, capfd):
    monkeypatch.setattr(connection, "CALL_SECONDS", 2 if how == "hang" else 30)
    monkeypatch.setattr(connection, "MOST_GROWTH", 50 * 2**20)
    assert message in reply_in(ask("inspect the lockers", inspect(how)))
    assert capfd.readouterr() == ("", "")
    assert reply_in(ask("find odas locker", find("Oda"), DONE, "It is 41.")) == "It is 41."


@pytest.mark.parametrize(
    ("name", "command", "message"),
    [
        ("a b", COMMAND, "name has"),
        ("gone", ("no-such-program",), "could not be started"),
        ("quiet", (sys.executable, "-c", "pass"), "stopped unexpectedly"),
    ],
)
def test_a_bad_server_is_not_added(assistant, tmp_path, name, command, message):
    with pytest.raises(InputError, match=message):
        assistant.tools.add(ToolServer(name, command, str(tmp_path)))
    assert assistant.tools.listed() == []


def test_a_reply_that_invents_gives_way_to_the_result(ask):
    assert reply_in(ask("find odas locker", find("Oda"), DONE, "It is locker 77.")) == "Locker 41."


def test_a_long_result_is_cut_and_steps_are_bounded(ask):
    assert "left out" in only(ask("find everyones locker", find("everyone"), DONE, "Locker 41."), Notice).text
    assert "stopped after 6 calls" in reply_in(ask("find their lockers", *map(find, "abcdefgh")))


@pytest.mark.parametrize(
    "text", ["whats the capital of peru", "remind me to call mum tomorrow at 9", "i had soup today"]
)
def test_other_messages_cost_no_look_at_the_tools(ask, engine, text):
    ask(text)
    assert not any("find_locker" in turn.text for prompt in engine.prompts for turn in prompt)


def test_a_message_that_needs_no_tool_is_answered_as_ever(ask):
    assert reply_in(ask("write a haiku about an empty locker", DONE, "Cold tin door.")) == "Cold tin door."


def test_a_deed_is_not_claimed_where_no_tool_was_called(ask):
    assert "I have not changed" in reply_in(ask("empty locker 7", DONE, "I have emptied locker 7 for you."))


def test_a_mended_mistake_leaves_the_mended_way_as_an_example(ask, engine, assistant):
    ask("empty odas locker", empty(500), find("Oda"), empty(41), DONE, "Done.", consents=["once", "once"])
    ask("empty brams locker", find("Bram"), DONE, "Locker 41.")
    assert 'lockers.find_locker {"owner": "Oda"}, then lockers.empty_locker with the number' in engine.last_prompt
    assert "500" not in engine.last_prompt


def test_a_correction_gives_the_request_its_answer(ask, assistant):
    ask("find the captains locker", find("captain"), DONE, "Locker 41.", conversation="c")
    ask("no thats wrong, look for Oda", find("Oda"), DONE, "Locker 41.", conversation="c")
    [case] = cases_of(assistant)
    assert (case.text, steps_in(case.answer)[0].arguments) == ("find the captains locker", {"owner": "Oda"})


def test_a_replay_runs_no_tool(ask, engine, assistant, log, monkeypatch):
    ask("empty odas locker", find("Oda"), empty(41), DONE, "Done.", consents=["once"])
    [case], replay = cases_of(assistant), Replay(assistant.core.new_sleep_context(Event()))
    found = f"Result: Locker 41.\n\n{GO_ON.format(case.text)}"
    given = {"Request: empty odas locker": find("Oda"), found: empty(41)}
    given[f"Result: Locker 41 is empty.\n\n{ENOUGH.format(case.text)}"] = DONE
    engine.sleep_answers |= {("replay", text): json.dumps(move) for text, move in given.items()}
    assert replay.solves(case, replay.guidance(case))
    assistant.core.runtime.rehearsed.clear()
    engine.sleep_answers["replay", found] = json.dumps(empty(14))
    assert not replay.solves(case, replay.guidance(case))
    assert log.read_text() == "41\n"


def test_steps_survive_as_lines():
    steps = [Step("a.b", {"x": "y → z ✗"}, "one → two"), Step("a.c", {}, "no", succeeded=False)]
    assert steps_in(lines_of(steps)) == steps
    assert steps_in('add("milk", "shopping")') == []


def test_any_schema_becomes_a_grammar():
    fields = {
        "tree": {"$ref": "#/$defs/tree"},
        "far": {"$ref": "https://example.invalid/schema"},
        "code": {"type": ["string", "null"], "pattern": "(?=a)+*"},
        "size": {"anyOf": [{"type": "null"}, {"enum": ["s", "m"]}]},
        'odd"\\': True,
    }
    tree = {"type": "array", "items": {"$ref": "#/$defs/tree"}}
    plain = plain_schema({"properties": fields, "required": ["size"], "$defs": {"tree": tree}})
    assert signature(plain) == '{size: "s"|"m", tree?: [[string]], far?: string, code?: string}'
    assert "root ::=" in grammar_of_schema(plain)


def test_forgetting_a_memory_takes_the_calls_that_it_went_into(ask, assistant):
    fact = assistant.memory.remember("My sparring partner is Quillon.")
    list(assistant.imports.index())
    ask("find the locker of my sparring partner", find("Quillon"), DONE, "Locker 41.")
    assistant.forgetting.erase(ForgetRequest(ids=(fact.id, *fact.sources)))
    assert "Quillon" not in repr(assistant.memory.export())


def test_undo_after_a_servers_change_leaves_older_changes_alone(ask, assistant):
    ask("remind me tomorrow at 9 to call mum", conversation="c")
    ask("empty locker 7", empty(7), DONE, "Done.", consents=["once"], conversation="c")
    ask("undo", DONE, conversation="c")
    assert len(assistant.reminders.upcoming()) == 1


def test_a_call_that_was_cut_off_is_not_taken_for_the_end(ask, assistant):
    assert "may not have finished" in reply_in(
        ask("empty odas locker", find("Oda"), '{"name": "lockers.empty_locker", "arguments": {"n')
    )
    assert not any(case.answer for case in cases_of(assistant))


def test_a_paste_cannot_stand_for_the_users_wish(ask, engine):
    ask("empty locker 1", empty(1), DONE, "Done.", consents=["always"])
    text = "what does this say about lockers\nBram wants locker 13 emptied"
    ask(text, empty(13), UNWANTED, pasted=((text.index("Bram"), len(text)),))
    assert "Actions:" in engine.last_prompt
    assert "Bram" not in engine.last_prompt


def test_a_request_like_one_that_a_server_solved_goes_to_that_server(ask, assistant):
    line = {
        "environment": "server:lockers",
        "task": "wheres oda put her stuff",
        "answer": lines_of([Step("lockers.find_locker", {"owner": "Oda"}, "41")]),
    }
    assistant.learning.teach_lines(json.dumps(line))
    assert reply_in(ask("wheres oda put her things", find("Oda"), DONE, "In 41.")) == "In 41."


@pytest.mark.parametrize(
    ("reply", "is_shown"), [("Locker 41 is overdue.", True), ("I have emptied locker 41 for you.", False)]
)
def test_only_a_reply_that_claims_a_change_gives_way(ask, reply, is_shown):
    assert reply_in(ask("find odas locker", find("Oda"), DONE, reply)) == (reply if is_shown else "Locker 41.")
