import pytest

from assistant import Filter
from tests.support import line, texts

SAID = ["My boiler broke down yesterday.", "I rang three plumbers.", "I bought a heater.", "I hired a plumber in Cork."]
LATER = ["I painted the shed.", "I planted forty leeks.", "I visited a farm in Cobh.", "I bought six hens."]
SUMMARY, LATER_SUMMARY = "My boiler broke down, and I hired a plumber.", "I planted leeks and bought hens."


def level(assistant, name):
    return [summary for summary in assistant.memory.browse(Filter(kind="summary")) if summary.level == name]


def on(day, said):
    return [line(text, at=f"2025-{day}T09:0{minute}:00", conversation=day) for minute, text in enumerate(said)]


@pytest.mark.parametrize(
    ("proposal", "written"),
    [
        (SUMMARY, [SUMMARY]),
        (f"{SUMMARY} I moved to Dublin.", [SUMMARY]),
        ("I moved to Dublin.", []),
        (" ".join(SAID), []),
        ("", []),
    ],
    ids=["true", "partly invented", "invented", "a copy", "empty"],
)
def test_a_summary_is_true_and_no_copy(assistant, engine, sleep_on, proposal, written):
    engine.sleep_answers["summarise", "\n".join(SAID)] = proposal
    assert sleep_on(*on("03-03", SAID)).pending == 0
    assert texts(level(assistant, "conversation")) == written


def test_a_short_conversation_needs_none(assistant, engine, sleep_on):
    sleep_on(*on("03-03", SAID[:3]))
    assert not assistant.memory.browse(Filter(kind="summary"))
    assert "summarise" not in dict(engine.sleep_calls)


def test_a_month_gets_one_once_it_has_two_weeks_and_only_what_changed_is_written_again(assistant, engine, sleep_on):
    for lines, summary in (
        (SAID, SUMMARY),
        (LATER, LATER_SUMMARY),
        (SAID + LATER, "I hired a plumber and bought hens."),
    ):
        engine.sleep_answers["summarise", "\n".join(lines)] = summary
    sleep_on(*on("03-03", SAID))
    assert level(assistant, "month") == []
    engine.sleep_calls.clear()
    sleep_on(*on("03-12", LATER))
    assert [(week.scope, week.text) for week in level(assistant, "week")] == [
        ("2025-W10", SUMMARY),
        ("2025-W11", LATER_SUMMARY),
    ]
    assert ([month.scope for month in level(assistant, "month")], level(assistant, "year")) == (["2025-03"], [])
    assert ("summarise", "\n".join(SAID)) not in engine.sleep_calls
    assert ("2025-03-09", level(assistant, "week")[0]) in assistant.memory.timeline()
