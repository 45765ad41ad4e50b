import pytest

from assistant.importing.formats.front_matter import split_off
from tests.assistant.importing.samples import write
from tests.support import imported

MANY_KEYS = "".join(f"key{number}: x\n" for number in range(30)) + "tags:\n" + "- x\n" * 30


@pytest.mark.parametrize(
    "head",
    [
        "{private: true, title: x}",
        "{title: x, private: always}",
        "--- # head\nprivate: true # x\n---",
        "<!-- gen -->\n---\nprivate: true # mine\n---",
        "<!-- gen -->\n---\nprivate: on\n---",
        "<!-- gen -->\n---\nPrivate: very much so\n---",
        "<!-- gen -->\n---\nprivate:\n  - me\n---",
        "<!--\n" + "A licence.\n" * 30 + "-->\n---\nprivate: true\n---",
        '%% todo %%\n---\n{"title": "x", "private": true}\n---',
        ';;;\n{"title":"x", "private": true}\n;;;',
        "---\ntitle: x\n---\n---\nprivate: true\n---",
        f"---\nprivate: false\n{MANY_KEYS}---\n---\n{MANY_KEYS}private: true\n---",
        "# Title\n\nprivate:: ture",
        "private: only for me",
        "private: no one else",
        "Private: yes please",
        "**Private:** yes",
        "Diary <!-- private = 1 -->",
        "private true",
    ],
    ids=lambda head: head[:40],
)
def test_a_mark_outside_the_front_matter_makes_a_note_private(assistant, tmp_path, head):
    report = imported(assistant, write(tmp_path / "a.md", f"{head}\nI have gout."))
    assert report.private == report.added > 0
    assert ["taken as private" in problem for problem in report.problems] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "It is a private matter.",
        "Private: see below",
        "Private:\n- call the bank",
        "Keep this private: it matters.",
        "Public, private: both matter.",
        "non-private: true",
        "{private: false, title: x}",
        '<!-- gen -->\n---\n"private": "No" # shared\n---',
        "---\ntitle: x\n---\nPrivate: see below",
        "class A {\nprivate:\n  int x;\n};",
        "A line of prose.\n" * 30 + "private: true",
    ],
    ids=lambda text: text[:40],
)
def test_prose_and_a_plain_no_leave_a_note_public(text):
    properties, _ = split_off(text)
    assert (properties.private, properties.remarks) == (False, ())
