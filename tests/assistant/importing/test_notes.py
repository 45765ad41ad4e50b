import os
from datetime import date

import pytest

from assistant import Filter, ForgetRequest, InputError, Question
from tests.assistant.importing.samples import pdf, write, zipped
from tests.support import facts, given_in, imported, say, texts

BOILER = """---
aliases: [heating]
installer: "[[Ola Berg]]"
---
# Boiler
Bought from [[People/Ola Berg|Ola]]. ![[plate.png|300]]

## Pressure
It should be 1.5 bar.
```sh
# not a heading [[nor a link]]
```

Valves
------
"""


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Notes"


def notes(assistant):
    return assistant.memory.browse(Filter(kind="note"))


@pytest.mark.parametrize("saved", [BOILER, "\ufeff" + BOILER.replace("\n", "\r\n"), BOILER.replace("\n", "\r")])
def test_markdown_is_split_by_its_headings(assistant, folder, saved):
    write(folder / "Home/Boiler.md", saved)
    write(folder / ".obsidian/workspace.md", "Not a note.")
    imported(assistant, folder)
    assert [(str(note.place), note.text) for note in notes(assistant)] == [
        ("Home/Boiler.md, Properties", 'installer: "Ola Berg"'),
        ("Home/Boiler.md, Boiler", "Bought from Ola. plate.png"),
        ("Home/Boiler.md, Boiler › Pressure", "It should be 1.5 bar.\n```sh\n# not a heading [[nor a link]]\n```"),
        ("Home/Boiler.md, Boiler › Valves", "Valves"),
    ]
    assert notes(assistant)[1].place.links == ("Ola Berg", "plate.png", "heating")
    assert assistant.memory.recall("heating pressure")[0].record.place.heading == "Boiler › Pressure"


@pytest.mark.parametrize(
    ("name", "text", "day"),
    [
        ("2024-05-06 Monday.md", "Rain.", date(2024, 5, 6)),
        ("2024/05/06.md", "Rain.", date(2024, 5, 6)),
        ("202405061230.txt", "Rain.", date(2024, 5, 6)),
        ("2024-05-06.md", "---\ndate: 2023-01-02\n---\nRain.", date(2023, 1, 2)),
        ("Journal.md", "# 2022-07-08\nRain.", date(2022, 7, 8)),
        ("Journal.md", "# Fri, [[2022-07-08]]: the fair\nRain.", date(2022, 7, 8)),
        ("Papers.md", "# Passport expires 2931-05-01\nIn the drawer.", date(2001, 9, 9)),
        ("Papers.md", "# Mum was born 1951-05-01\nIn Cork.", date(2001, 9, 9)),
        ("Papers.md", "# 2931-05-01: passport expires\nIn the drawer.", date(2001, 9, 9)),
        ("Passport expires 2931-05-01.txt", "In the drawer.", date(2001, 9, 9)),
        ("03-04-2025.md", "Rain.", date(2001, 9, 9)),
        ("2024-13-45.md", "Rain.", date(2001, 9, 9)),
    ],
)
def test_a_note_has_the_day_that_it_names_or_else_that_of_its_file(assistant, folder, name, text, day):
    os.utime(write(folder / name, text), (0, 1_000_036_800))
    imported(assistant, folder)
    assert [note.at.date() for note in notes(assistant)] == [day]


def test_a_long_text_is_cut_and_loses_no_word(assistant, folder):
    text = "\n\n".join(f"Paragraph {number}. " + "More words here. " * number for number in range(0, 300, 30))
    imported(assistant, write(folder / "long.txt", text))
    assert " ".join(texts(notes(assistant))).split() == text.split()
    assert max(map(len, texts(notes(assistant)))) <= 2000


@pytest.mark.parametrize(
    ("front_matter", "own", "learns"),
    [
        ("", False, False),
        ("", True, True),
        ("---\nown: true\n---\n", False, True),
        ("---\nown: false\n---\n", True, False),
        ("---\nsource: https://example.org\n---\n", True, False),
        ("---\ntags: [Clippings]\n---\n", True, False),
        ("---\ntags: clippings/travel, food\n---\n", True, False),
        ("---\nmodified: Re: x\ntags:\n- clippings\n---\n", True, False),
        ('---\nmodified: Re: x\nown: "false" # not mine\n---\n', True, False),
        ("---\ntags: a: b\nown: yes\n---\n", False, True),
    ],
)
def test_facts_come_only_from_the_users_own_notes(assistant, folder, front_matter, own, learns):
    imported(assistant, write(folder / "2025-01-10.md", f"{front_matter}- I live in Cork."), own=own)
    list(assistant.sleep.run())
    assert [(fact.text, fact.sources) for fact in facts(assistant)] == [
        ("I live in Cork.", (note.id,)) for note in notes(assistant) if learns
    ]


def test_an_article_answers_of_its_subject_but_not_of_the_user(assistant, folder, engine):
    imported(assistant, write(folder / "Ferry.md", "I live in Cork. The ferry to Roscoff leaves at 16:00."))
    list(assistant.imports.index())
    assert "Cork" not in given_in(list(assistant.chat.ask(Question("Where do I live?"))))
    say(assistant, "When does the ferry to Roscoff leave?")
    assert "Ferry says:" in engine.last_prompt
    assert say(assistant, "What is on my notes list?").text.count("Roscoff") == 0


def test_a_changed_note_replaces_its_old_version_until_that_is_undone(assistant, folder):
    path = write(folder / "2025-01-10.md", "# Home\nI live in Cork.\n# Pets\nI keep hens.")
    imported(assistant, folder, own=True)
    list(assistant.sleep.run())
    before = notes(assistant)
    assert imported(assistant, folder).added == 0

    report = imported(assistant, write(path, "# Home\nI live in Sligo.\n# Pets\nI keep hens."))
    list(assistant.sleep.run())
    assert (report.added, report.replaced, report.already_known) == (1, 1, 1)
    assert sorted(texts(facts(assistant))) == ["I keep hens.", "I live in Sligo."]
    assert not any("Cork" in hit.text for hit in assistant.memory.recall("Where did I live before Cork?"))

    assistant.forgetting.erase(ForgetRequest(imported=report.batch, undo=True))
    assert texts(notes(assistant)) == texts(before)
    assert sorted(texts(facts(assistant))) == ["I keep hens.", "I live in Cork."]
    assert assistant.memory.recall("Cork", kind="note")


def test_a_fact_and_the_users_verdict_outlive_an_edit_beside_it(assistant, folder):
    def bring(text):
        report = imported(assistant, write(folder / "2025-01-10.md", text), own=True)
        list(assistant.sleep.run())
        return report.batch

    bring("I live in Cork. I keep hens.")
    cork, hens = facts(assistant)
    assistant.memory.act(cork.id, "pin")
    assistant.memory.act(hens.id, "reject")
    batch = bring("I live in Cork. I keep hens. I do judo.")
    assert [(fact.text, fact.pinned) for fact in facts(assistant)] == [(cork.text, True), ("I do judo.", False)]
    assert texts(facts(assistant, "past")) == [hens.text]
    assistant.forgetting.erase(ForgetRequest(imported=batch, undo=True))
    assert [(fact.text, fact.pinned) for fact in facts(assistant)] == [(cork.text, True)]


@pytest.mark.parametrize(
    "text",
    [
        "---\n# Monday\nPlan: call\nThe key is under the mat\n---\nRain.",
        "---\n# The key is under the mat\n---\nRain.",
        "---\ntitle: Re: key\nplaces:\n  house:\n    - under the mat\n---\nRain.",
        "[[Key#under the mat]]",
    ],
)
def test_no_word_is_lost(assistant, folder, text):
    imported(assistant, write(folder / "a.md", text))
    assert "under the mat" in " ".join(f"{note.place} {note.text}" for note in notes(assistant))


@pytest.mark.parametrize("form", ["> {}", "```\n{}\n```"])
def test_a_long_quotation_stays_one_after_a_cut(assistant, folder, form):
    imported(assistant, write(folder / "a.md", form.format("It rained all day. " * 150 + "I live in Lyon.")), own=True)
    imported(assistant, write(folder / "letter.pdf", pdf("I am a solicitor.")).parent, own=True)
    list(assistant.sleep.run())
    assert (len(notes(assistant)), facts(assistant)) == (3, [])


def test_an_import_that_only_removed_is_undone_and_one_in_the_middle_too(assistant, folder):
    versions = ("# Home\nCork\n# Pets\nHens", "# Home\nCork", "# House\nSligo", "# House\nDerry")
    _, removal, middle, _ = (imported(assistant, write(folder / "a.md", text)).batch for text in versions)
    assert removal in {one.batch for one in assistant.imports.listed()}
    assistant.forgetting.erase(ForgetRequest(imported=middle, undo=True))
    assert texts(notes(assistant)) == ["Derry"]
    assistant.forgetting.erase(ForgetRequest(imported=removal, undo=True))
    assert texts(notes(assistant)) == ["Hens", "Derry"]


def test_a_namesake_replaces_nothing_and_a_moved_note_is_not_doubled(assistant, folder, tmp_path):
    for city in ("Rome", "Oslo"):
        imported(assistant, zipped(tmp_path / f"{city}.zip", {"README.md": f"# Hotel\nIn {city}\n# Todo"}))
    imported(assistant, write(folder / "Inbox/Boiler.md", "1.5 bar").parents[1])
    (folder / "Inbox/Boiler.md").rename(folder / "Heating.md")
    assert imported(assistant, folder).added == 0
    imported(assistant, write(folder / "Heating.md", "2 bar"))
    assert sorted(texts(notes(assistant))) == ["2 bar", "In Oslo", "In Rome", "Todo", "Todo"]


def test_a_namesake_with_a_little_of_a_deleted_file_does_not_replace_it(assistant, folder):
    path = write(folder / "a/index.md", "# Roof\nThe slates were laid in 1990 by Berg.\n# Footer\nMade by me.")
    imported(assistant, path)
    path.unlink()
    assert imported(assistant, write(folder / "b/index.md", "# Footer\nMade by me.")).replaced == 0


@pytest.mark.parametrize(("front_matter", "flag"), [("", True), ("---\nprivate: true\n---\n", False)])
def test_a_private_copy_makes_its_original_private(assistant, folder, tmp_path, front_matter, flag):
    imported(assistant, write(folder / "a.md", "I have gout."))
    [original] = notes(assistant)
    imported(assistant, zipped(tmp_path / "copy.zip", {"a.md": f"{front_matter}I have gout."}), private=flag)
    assert [(note.id, note.place, note.private) for note in notes(assistant)] == [(original.id, original.place, True)]


def test_a_copy_can_be_marked_as_the_users_own(assistant, folder, tmp_path):
    imported(assistant, write(folder / "a.md", "I have gout."))
    imported(assistant, zipped(tmp_path / "copy.zip", {"a.md": "I have gout."}), own=True)
    assert imported(assistant, folder).added == 0
    assert [note.place.own for note in notes(assistant)] == [True]


@pytest.mark.parametrize(
    ("line", "private"),
    [
        *((line, True) for line in ("private: 1", "private: y", "private: ture", "Private:true", "private:no")),
        *((line, False) for line in ("private: false", "private: 0", "private:")),
    ],
)
def test_a_note_that_may_mean_to_be_private_is(assistant, folder, line, private):
    imported(assistant, write(folder / "a.md", f"---\n{line}\n---\nI have gout."))
    assert [(note.text, note.private) for note in notes(assistant)] == [("I have gout.", private)]


@pytest.mark.parametrize("link", ["a.md", "z.md"])
def test_a_link_to_a_file_of_the_folder_adds_nothing(assistant, folder, link):
    (folder / link).symlink_to(write(folder / "journal.md", "Rain."))
    assert [imported(assistant, folder).added for _ in range(2)] == [1, 0]
    assert [note.place.file for note in notes(assistant)] == ["journal.md"]


def test_a_file_without_a_suffix_is_text_unless_it_holds_messages(assistant, folder):
    imported(assistant, write(folder / "diary", "I went to Cork."))
    assert texts(notes(assistant)) == ["I went to Cork."]
    with pytest.raises(InputError, match="line 1"):
        imported(assistant, write(folder / "chat", 'oops\n{"conversation": "c"}'))


def test_a_forgotten_sentence_stays_away_when_its_section_is_edited(assistant, folder):
    imported(assistant, write(folder / "a.md", "I have gout. Peanuts."))
    assistant.forgetting.erase(ForgetRequest(matching="gout"))
    write(folder / "a.md", "It rained. I have gout. Peanuts.\nI keep hens.")
    write(folder / "b.md", "Peanuts.")
    assert [imported(assistant, folder).added for _ in range(2)] == [2, 0]
    assert [note.text.split() for note in notes(assistant)] == [["It", "rained.", "I", "keep", "hens."], ["Peanuts."]]


def test_a_folder_that_moved_is_known_again(assistant, folder, tmp_path):
    write(folder / "a.md", "# One\nFirst, and longest.\n# Two\nSecond.")
    imported(assistant, folder)
    write(folder.rename(tmp_path / "Moved") / "a.md", "# One\nFirst, and longest.\n# Two\nChanged.")
    imported(assistant, tmp_path / "Moved")
    assert (
        imported(
            assistant, zipped(tmp_path / "copy.zip", {"a.md": "# One\nFirst, and longest.\n# Two\nChanged."})
        ).added
        == 0
    )
    assert sorted(texts(notes(assistant))) == ["Changed.", "First, and longest."]


def test_a_forgotten_section_takes_its_old_versions_along_and_stays_away(assistant, folder):
    for number, pin in enumerate(("1234", "4321")):
        os.utime(write(folder / "a.md", f"# Bank\nThe PIN is {pin}.\n# Shed\nIt is green."), (0, 10**9 + number))
        imported(assistant, folder)
    assistant.forgetting.erase(ForgetRequest(matching="4321"))
    (folder / "a.md").touch()
    assert imported(assistant, folder).forgotten == 1
    assert [record.text for record in assistant.memory.export() if record.kind == "note"] == ["It is green."]


def test_a_pdf_is_cited_by_its_page(assistant, folder):
    imported(assistant, write(folder / "Lease.pdf", pdf("The rent is 700.", "", "No cats.", password="")))
    assert [(str(note.place), note.text) for note in notes(assistant)] == [
        ("Lease.pdf, page 1", "The rent is 700."),
        ("Lease.pdf, page 3", "No cats."),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(""), "no text"),
        ("locked.pdf", pdf("Hush", password="x"), "has a password"),
        ("cut.pdf", pdf("Hello")[:200], "not a readable PDF"),
        ("wide.txt", "Hello".encode("utf-16-le"), "not text in UTF-8, UTF-16 or Windows-1252"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_and_its_neighbours_go_in(assistant, folder, name, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(assistant, write(folder / name, content))
    write(folder / "fine.md", "Fine.")
    write(folder / "film.avi", b"RIFF")
    report = imported(assistant, folder)
    assert (report.added, report.skipped) == (1, {"unreadable files": 1, "files of other kinds": 1})
    assert name in report.problems[0]
    assert cause in report.problems[0]


def test_of_a_long_attachment_the_model_gets_what_bears_on_the_message(assistant, folder):
    pages = ["Nothing of note is agreed here. " * 15] * 20
    path = write(folder / "Lease.pdf", pdf(*pages, "The deposit is 900."))
    attachment = assistant.imports.attachment(str(path), "How large is the deposit?")
    assert attachment.text.endswith("[Lease.pdf, page 21]\nThe deposit is 900.")
    assert not attachment.whole
    assert len(attachment.text) < 3500
    assert assistant.imports.attachment(str(write(folder / "a.py", "x = 1")), "").text == "[a.py]\nx = 1"
    assert assistant.memory.export() == []
