import shutil
from pathlib import Path

import pytest

from assistant import Filter, ForgetRequest, InputError, WatchedFolder
from assistant.importing import folder_state
from tests.assistant.importing.samples import calendar, event, pdf, write
from tests.support import eventually, imported, texts

MAIL = "From: oda@example.org\nMessage-ID: <1@example.org>\n\nThe boat is sold.\n"


@pytest.fixture
def folder(assistant, tmp_path, monkeypatch):
    monkeypatch.setattr(folder_state, "SETTLING_SECONDS", 0.01)
    path = write(tmp_path / "Notes/hens.md", "The hens lay at dawn.").parent
    list(assistant.watching.add(WatchedFolder(str(path), own=True, private=True)))
    return path


@pytest.fixture
def known(assistant):
    def caught_up():
        list(assistant.watching.catch_up())
        return sorted(texts(assistant.memory.browse(Filter())))

    return caught_up


def test_an_edit_replaces_a_move_is_followed_and_a_deleted_file_leaves(assistant, folder, known):
    write(folder / "hens.md", "The hens lay at noon.")
    assert known() == ["The hens lay at noon."]
    [before] = assistant.memory.browse(Filter())
    (folder / "farm").mkdir()
    (folder / "hens.md").rename(folder / "farm/birds.md")
    known()
    [after] = assistant.memory.browse(Filter())
    assert (after.id, after.place.file) == (before.id, "farm/birds.md")
    shutil.rmtree(folder / "farm")
    assert known() == []


def test_a_mail_follows_its_file(folder, known):
    write(folder / "a.eml", MAIL).rename(folder / "b.eml")
    assert "The boat is sold." in known()
    (folder / "b.eml").rename(folder / "c.eml")
    assert "The boat is sold." in known()
    (folder / "c.eml").unlink()
    assert "The boat is sold." not in known()
    write(folder / "d.eml", MAIL)
    assert known().count("The boat is sold.") == 1


def test_new_files_are_own_and_private_and_all_is_one_import(assistant, folder, known):
    write(folder / "bees.md", "I keep bees.")
    write(folder / "hens.md", "The hens are gone.")
    known()
    assert [(note.private, note.place.own) for note in assistant.memory.browse(Filter())] == [(True, True)] * 2
    with pytest.raises(InputError, match="watch remove"):
        assistant.forgetting.plan(ForgetRequest(imported="Notes", undo=True))
    assistant.watching.remove(str(folder))
    assistant.forgetting.erase(ForgetRequest(imported="Notes", undo=True))
    assert known() == texts(assistant.memory.browse(Filter(everything=True))) == assistant.imports.listed() == []


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_a_missing_folder_is_reported_and_removes_nothing(assistant, folder, known, leaves_a_mount_point):
    away = folder.rename(folder.with_name("away"))
    if leaves_a_mount_point:
        folder.mkdir()
    assert known() == ["The hens lay at dawn."]
    assert assistant.status().missing_folders == (str(folder),)
    away.replace(folder)
    assert known() == ["The hens lay at dawn."]
    assert not assistant.watching.listed()[0].trouble


def test_temporary_files_and_those_still_being_written_are_passed_over(folder, known, monkeypatch):
    for name in ("~$a.md", "a.md~", "#a.md#", ".a.md.swp", "a.md.part"):
        write(folder / name, "A draft.")
    write(folder / "long.md", "The first half")
    with monkeypatch.context() as patch:
        patch.setattr(folder_state, "SETTLING_SECONDS", 60)
        patch.setattr(folder_state.time, "sleep", lambda _: write(folder / "long.md", "The first half, and the rest."))
        assert known() == ["The hens lay at dawn."]
    assert known() == ["The first half, and the rest.", "The hens lay at dawn."]


def test_a_file_that_became_unreadable_keeps_what_it_had(assistant, folder, known):
    write(folder / "a.pdf", whole := pdf("The rent is due."))
    known()
    write(folder / "a.pdf", whole[:50])
    assert "The rent is due." in known()
    assert assistant.watching.listed()[0].unreadable == 1


def test_with_nothing_changed_no_file_is_opened(folder, known, monkeypatch):
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *given, **named: opened.append(path) or real(path, *given, **named))
    write(folder / "bees.md", "I keep bees.")
    for expected in ({"bees.md"}, set()):
        opened.clear()
        known()
        assert {path.name for path in opened if folder in path.parents} == expected


def test_what_was_forgotten_or_imported_apart_is_respected(assistant, folder, known, tmp_path):
    imported(assistant, write(tmp_path / "a.eml", MAIL))
    assistant.forgetting.erase(ForgetRequest(matching="dawn"))
    write(folder / "hens.md", "The hens lay at dawn.\n\nThey like corn.")
    write(folder / "a.eml", MAIL)
    known()
    (folder / "a.eml").unlink()
    assert known() == ["The boat is sold.", "They like corn."]


def test_deleting_one_file_takes_nothing_else(folder, known):
    for name in ("a.ics", "b.ics"):
        write(folder / name, calendar(event("Fair", "DTSTART;VALUE=DATE:20270301")))
    write(folder / "Cafe\u0301.md", "The cafe is shut.")
    (folder / "loop.md").symlink_to("loop.md")
    before = known()
    (folder / "b.ics").unlink()
    assert (known(), len(before)) == (before, 3)


def test_what_left_the_folder_can_be_imported_and_stays_private(assistant, folder, known, tmp_path):
    write(folder / "a.eml", MAIL)
    known()
    moved = [(folder / name).rename(tmp_path / name) for name in ("a.eml", "hens.md")]
    assert known() == []
    for path in moved:
        imported(assistant, path)
    assert [each.private for each in assistant.memory.browse(Filter())] == [True, True]


def test_a_watch_that_is_stopped_while_it_is_added_is_not_kept(assistant, tmp_path):
    events = assistant.watching.add(WatchedFolder(str(write(tmp_path / "Wrong/a.md", "Oops.").parent)))
    next(events)
    events.close()
    assert assistant.watching.listed() == []


def test_sleep_catches_up_first(assistant, folder):
    write(folder / "bees.md", "I keep bees.")
    list(assistant.sleep.run())
    assert "I keep bees." in texts(assistant.memory.browse(Filter(kind="note")))


def test_a_change_is_noticed_unasked(assistant, folder):
    assistant.sleep.schedule()
    for text in ("I keep bees.", "I keep goats."):
        write(folder / "bees.md", text)
        eventually(lambda text=text: text in texts(assistant.memory.browse(Filter())))
    assert "I keep bees." not in texts(assistant.memory.browse(Filter()))


def test_only_a_folder_outside_the_others_can_be_watched(assistant, folder):
    for path, cause in [(folder / "hens.md", "not a folder"), (folder.parent, "watched already")]:
        with pytest.raises(InputError, match=cause):
            list(assistant.watching.add(WatchedFolder(str(path))))
    assert [each.path for each in assistant.watching.listed()] == [str(folder)]
