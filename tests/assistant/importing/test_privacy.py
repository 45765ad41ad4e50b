import pytest
from msgspec.structs import replace

from assistant import Filter, ForgetRequest, InputError, Message, Note
from tests.assistant.importing.samples import chatgpt, write, zipped
from tests.support import imported, line, say, write_lines

GOUT = "I have gout in my left foot."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Health"


def public(assistant):
    return sorted(one.text for one in assistant.memory.browse() if isinstance(one, Message | Note) and not one.private)


def marks(assistant):
    return [one.name for one in assistant.imports.private_sources()]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    ("head", "is_doubtful"),
    [
        ("---\n  title: x\n  private: true\n---", False),
        ("  ---\n  private: true\n  ---", False),
        ("---\n\tprivate: true\n---", False),
        ('---\n{"private": true}\n---', False),
        ("---\n{title: x,\n private: yes}\n---", False),
        ('{\n  "private": true\n}', False),
        ("+++\nprivate = true\ndate = 2025-01-02\n+++", False),
        ("+++\n[params]\nprivate = true\n+++", False),
        ("---\n{title: x, private:true}\n---", False),
        ("---\nprivate:: true\n---", False),
        ("---toml\nprivate = true\n---", False),
        ("---\nprivate: true\nprivate: false\n---", False),
        ("---\nx: &x true\nprivate: *x\ny: &y [*y]\n---", False),
        ("\n" * 30 + "---\n'Private' : true\n---", False),
        ("---\nprivate = true\n---", True),
        ("---\ntitle: x\n private: true\n---", True),
        ("+++\nprivate: true\n+++", True),
        ("---\nprivate: true", True),
        ("—\nprivate: true\n—", True),
        ('{"private": true,}', True),
        ("---\nx: " + "long " * 4100 + "\nprivate: true\n---", True),
    ],
    ids=lambda value: str(value)[:40],
)
def test_front_matter_in_any_form_makes_a_file_private(assistant, folder, name, head, is_doubtful):
    report = imported(assistant, path := write(folder / name, f"{head}\n{GOUT}"))
    assert (public(assistant), report.private) == ([], report.added)
    assert any(GOUT in note.text for note in assistant.memory.browse())
    assert [("taken as private" in problem) for problem in report.problems] == [True] * is_doubtful
    assistant.forgetting.erase(ForgetRequest(imported=report.batch, undo=True))
    assert assistant.imports.attachment(str(path.rename(folder / "a.rst")), "").private


@pytest.mark.parametrize(
    "head", ["---\ntitle: A private view\n---", '---\n{"private": false}\n---', "+++\nprivate = false\n+++", "Private"]
)
def test_a_head_that_does_not_say_private_leaves_a_note_public(assistant, folder, head):
    assert imported(assistant, write(folder / "a.md", f"{head}\n{GOUT}")).private == 0


@pytest.mark.parametrize(
    "head", ['---\n{"own": true, date: 2025-01-02}\n---', "+++\nown = true\ndate = 2025-01-02\n+++"]
)
def test_the_other_properties_count_in_every_form(assistant, folder, head):
    imported(assistant, write(folder / "a.txt", f"{head}\n{GOUT}"))
    assert [(note.text, note.place.own, note.at.day) for note in assistant.memory.browse()] == [(GOUT, True, 2)]


def test_a_folder_stays_private_until_its_mark_is_taken_off(assistant, folder):
    imported(assistant, write(folder / "a.md", GOUT).parent, private=True)
    (folder / "a.md").rename(folder / "b.md").write_text("Quite other words.")
    imported(assistant, write(folder / "Sub/c.md", "In a subfolder.").parent)
    imported(assistant, write(folder / "d.md", "By itself."))
    write(folder / "e.md", "---\nprivate: true\n---\nBy its own word.")
    assert assistant.imports.attachment(str(write(folder / "f.py", "1,2")), "").private
    imported(assistant, write(folder.parent / "Healthy.md", "Beside it.").parent.joinpath("Healthy.md"))
    imported(assistant, folder)
    assert (public(assistant), marks(assistant)) == (["Beside it."], [str(folder)])
    with pytest.raises(InputError, match="which is private"):
        imported(assistant, folder / "Sub", not_private=True)

    assert imported(assistant, folder, not_private=True, dry_run=True).unmarked == 3
    assert marks(assistant) == [str(folder)]
    imported(assistant, folder, not_private=True)
    imported(assistant, write(folder / "g.md", "Later.").parent)
    assert public(assistant) == ["Beside it.", "By itself.", "In a subfolder.", "Later.", "Quite other words."]
    assert marks(assistant) == []


def test_the_mark_follows_a_folder_that_is_renamed_or_zipped(assistant, folder, tmp_path):
    imported(assistant, write(folder / "m.md", GOUT).parent, private=True)
    imported(assistant, zipped(tmp_path / "copy.zip", {"Health/m.md": f"{GOUT} Still.", "Health/a.md": "New."}))
    imported(assistant, write(folder.rename(tmp_path / "Body") / "a.md", "Newer.").parent)
    assert public(assistant) == []


def test_a_file_that_leaves_a_private_folder_takes_the_mark_for_itself_alone(assistant, folder, tmp_path):
    imported(assistant, write(folder / "m.md", GOUT).parent, private=True)
    (folder / "m.md").rename(write(tmp_path / "Open/a.md", "Rain.").with_name("m.md"))
    imported(assistant, tmp_path / "Open")
    assert public(assistant) == ["Rain."]


def test_a_private_file_that_is_renamed_and_edited_stays_private(assistant, folder):
    imported(assistant, path := write(folder / "a.md", GOUT), private=True)
    path.rename(folder / "b.md").write_text("I have gout in my right foot now. It hurts.")
    imported(assistant, write(folder / "c.md", "I have hens in my garden.").parent)
    assert public(assistant) == ["I have hens in my garden."]


def test_a_sections_own_mark_passes_to_its_later_versions(assistant, folder):
    def bring(text):
        imported(assistant, write(folder / "a.md", f"# Hens\nThree.\n# Foot\n{text}"))
        return assistant.memory.browse(Filter(text=text))[0].id

    assistant.memory.mark_private([bring("Gout.")])
    later = bring("Worse.")
    assert public(assistant) == ["Three."]
    assistant.memory.mark_private([later], False)
    bring("Better.")
    assert public(assistant) == ["Better.", "Three."]


@pytest.mark.parametrize(
    "save",
    [
        lambda path, chats: write(path.with_suffix(".json"), [chatgpt(name, *said) for name, said in chats.items()]),
        lambda path, chats: write_lines(
            path.with_suffix(".jsonl"), [line(text, conversation=name) for name, said in chats.items() for text in said]
        ),
    ],
)
def test_a_conversation_stays_private_in_an_export_of_another_name(assistant, tmp_path, save):
    imported(assistant, save(tmp_path / "january", {"Dagny": [GOUT]}), private=True)
    assistant.forgetting.erase(ForgetRequest(matching="gout"))
    imported(assistant, june := save(tmp_path / "june", {"Dagny": [GOUT, "Oh.", "It hurts."], "Hens": ["Three."]}))
    assert (public(assistant), marks(assistant)) == (["Three."], ["Dagny"])
    with assistant.core.memory.vault() as vault:
        assert b"agny" not in vault.get_blob("private sources")
    imported(assistant, june, not_private=True)
    assert "It hurts." in public(assistant)
    assert marks(assistant) == []


@pytest.mark.parametrize("private", [True, False])
def test_what_came_in_private_before_marks_were_kept_stays_so(assistant, folder, tmp_path, private):
    imported(assistant, write(folder / "a.md", GOUT).parent)
    imported(assistant, write(tmp_path / "a.json", [chatgpt("Foot", GOUT)]))
    memory = assistant.core.memory
    old = [*memory.all(Note), *memory.all(Message)]
    memory.save([replace(one, private=private, origin=replace(one.origin, at=None)) for one in old])
    imported(assistant, write(folder / "b.md", "New.").parent)
    imported(assistant, write(tmp_path / "b.json", [chatgpt("Foot", GOUT, "Newer.")]))
    assert public(assistant) == ([] if private else [GOUT, GOUT, "New.", "Newer."])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("One %%hush%% two <!-- hush -->three.", "One  two three."),
        ("One.\n%%\n# Hush\n\n```\nhush\n%%\nTwo.%%hush%%", "One.\n\nTwo."),
        ("One.\n\n%% hush\n\nhush", "One."),
        ("A ``` b %%hush%%", "A ``` b"),
        *((text, text) for text in ("`%%a%%`", "~~~\n%%a%%\n~~~", "    5%% 6%%", "100%% sure", r"\%%a\%%")),
    ],
)
def test_hidden_comments_stay_out(assistant, folder, text, shown):
    report = imported(assistant, path := write(folder / "a.md", text))
    assert public(assistant) == [shown]
    assert ("hidden comments" in report.skipped) == (text != shown)
    assert "ush" not in assistant.imports.attachment(str(path), "").text


def test_what_is_typed_into_a_private_conversation_is_private_and_so_is_its_edit(assistant, tmp_path):
    imported(assistant, write_lines(tmp_path / "diary.jsonl", [line("I saw the doctor.")]), private=True)
    [conversation] = assistant.chat.conversations()
    assert assistant.core.memory.get(say(assistant, "It was my knee.", conversation.id).parent).private

    assistant.memory.mark_private([say(assistant, "My code is 1234.", "other").parent], True)
    assert assistant.core.memory.get(say(assistant, "My code is 4321.", "other", redo="edit").parent).private
