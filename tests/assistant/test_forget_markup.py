import pytest

from assistant import ForgetRequest
from assistant.language.naming import finder_of
from assistant.language.terms import phrase_finder
from tests.assistant.importing.samples import write
from tests.support import imported


@pytest.mark.parametrize(
    "written",
    [
        "> the blue\n> kettle",
        "- > > the blue\n  > > kettle",
        "My **blue** kettle",
        "My _blue_ ***kettle***",
        "My **b**lue ~~kettle~~",
        "My ==blue== `kettle`",
        "My [blue](https://example.org) <b>kettle</b>",
        "\t- My *Blüe*\\\n\tkettle",
    ],
)
def test_forgetting_reads_through_markup_and_takes_only_that_paragraph(assistant, tmp_path, written):
    imported(assistant, write(tmp_path / "a.md", f"**First** words.\n\n{written}\n\nLast _words_."))
    assistant.forgetting.erase(ForgetRequest(matching="blue kettle"))
    assert [note.text for note in assistant.memory.browse()] == ["**First** words.\n\nLast _words_."]


@pytest.mark.parametrize(
    ("phrase", "text", "is_found"),
    [
        ("2*3", "It is 2*3*4", True),
        ("2*3 eggs", "2*3 **eggs**", True),
        ("23", "It is 2*3*4", False),
        ("snake_case name", "a *snake_case* name", True),
        ("snakecase", "snake_case_name", False),
        ("**blue", "My **blue** kettle", True),
        ("__init__", "initial", False),
        ("a b", "a > b", False),
        ("blue kettle", "* blue\n* kettle", False),
        ("pin", "shop**pin**g list", True),
    ],
)
def test_marks_that_are_not_markup_still_count(phrase, text, is_found):
    assert phrase_finder(phrase)(text) == is_found


@pytest.mark.parametrize("text", ["I met **Dan** Holt.", "I met _Dan Holt_.", "> I met Dan\n> Holt."])
def test_a_name_is_found_through_markup(text):
    assert finder_of({"Dan Holt"})(text)
