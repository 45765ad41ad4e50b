import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant import Message, write_markdown
from assistant.base.clock import now
from assistant.importing.formats.hidden import without_comments
from storage.records import Fact

MARKS = ["%%", "%", "\\", "<!--", "-->", "`", "\n```\n", "\n", "\n\n", "\t", "- ", "> ", " ", "a"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Plan\n\n\t- item %%hush%%", "Plan\n\n\t- item "),
        ("Plan\n\n    1. item<!-- hush -->", "Plan\n\n    1. item"),
        ("Plan\n\n\t- item%%\nhush\n%%", "Plan\n\n\t- item"),
        ("Plan\n\n\tA thought %%hush%%", "Plan\n\n\tA thought "),
        ("    a %% b\n\nOne %%hush%%", "    a %% b\n\nOne "),
        (r"C:\temp\%%hush%%", "C:\\temp\\"),
        (r"C:\%%hush%% D:\%%hush%% and %%hush%%.", r"C:\ D:\ and ."),
        ("C:\\%%hush\n\nhush%%.", "C:\\."),
        ("C:\\%%hush%%\n\n%% hush", "C:\\\n\n"),
        (r"5\%% and %%hush%%", r"5\%% and "),
        ("5\\%%\n\n```\n%%\n```", "5\\%%\n\n```\n%%\n```"),
    ],
)
def test_neither_an_indent_nor_a_backslash_keeps_a_comment_in(text, shown):
    assert without_comments(text)[0] == shown


@given(st.lists(st.lists(st.sampled_from(MARKS), min_size=1, max_size=12).map("".join), min_size=1, max_size=3))
@settings(max_examples=300, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_nothing_in_an_export_is_taken_for_a_comment(tmp_path_factory, texts):
    said = [Message(text=text, at=now(), conversation="c", role="user") for text in texts]
    facts = [Fact(text=one.text, subject="me", at=now(), sources=(one.id,)) for one in said]
    write_markdown([*said, *facts], str(folder := tmp_path_factory.mktemp("out")))
    assert [without_comments(page.read_text())[1] for page in folder.rglob("*.md")] == [0, 0]
