import pytest

from assistant import Filter
from tests.support import line, monthly, texts

SAID = ["I keep hens.", "I grow leeks.", "I live in Cork.", "I do judo."]


def level(assistant, name):
    return [summary for summary in assistant.memory.browse(Filter(kind="summary")) if summary.level == name]


@pytest.mark.parametrize(
    ("proposal", "extractive"),
    [("I keep hens and grow leeks.", False), ("I keep hens.\nI sell eggs in Dublin.", True), ("", True)],
)
def test_every_claim_is_checked_or_the_summary_quotes(assistant, engine, sleep_on, proposal, extractive):
    engine.sleep_answers["summarise", "\n".join(SAID)] = proposal
    sleep_on(*map(line, SAID))
    [summary] = level(assistant, "conversation")
    assert summary.extractive == extractive
    assert summary.text == (" ".join(SAID[:3]) if extractive else proposal)


def test_the_tree_and_that_only_a_changed_branch_is_written_again(assistant, sleep_on):
    sleep_on(monthly(SAID[0], 1), monthly(SAID[1], 2))
    january, february = level(assistant, "month")
    [year] = level(assistant, "year")
    assert (january.scope, year.scope, year.sources) == ("2025-01", "2025", (january.id, february.id))
    assert february.sources == (level(assistant, "conversation")[1].id,)

    assert sleep_on(monthly(SAID[2], 2, at="2025-02-11T09:00:00")).summaries == 3
    assert texts(level(assistant, "conversation")) == [SAID[0], f"{SAID[1]} {SAID[2]}"]
    assert "Cork" in level(assistant, "year")[0].text


def test_a_topic_follows_its_current_facts(assistant, sleep_on):
    sleep_on("I live in Cork.", "I rent a small flat.")
    assert "Cork" in level(assistant, "topic")[0].text
    sleep_on("I moved to Galway.")
    [home] = level(assistant, "topic")
    assert (home.scope, home.text) == ("home", "I rent a small flat. I moved to Galway.")
