"""What was forgotten stays away when files are moved, edited and imported again, and nothing else does."""

import shutil

import pytest

from assistant import ForgetRequest, Note
from tests.assistant.importing.samples import write
from tests.support import imported

ROSES, BIOPSY = "The roses stand in the south bed by the wall.", "My biopsy came back in June."


def forget(assistant, **fields):
    plan = assistant.forgetting.erase(ForgetRequest(**fields))
    list(assistant.forgetting.purge())
    return plan


def live(assistant):
    return sorted(assistant.core.memory.live(Note), key=lambda note: note.text)


def live_texts(assistant):
    return [note.text for note in live(assistant)]


def public(assistant):
    return [note.text for note in assistant.core.memory.all(Note) if not note.private]


@pytest.mark.parametrize(
    ("folder", "name"), [("Zofia", "Zofia"), ("Zofia/notes", "Zofia"), ("Zofia/Nowak/notes", "Zofia Nowak")]
)
def test_a_private_folder_under_an_alias_stays_private_when_it_is_renamed(assistant, tmp_path, folder, name):
    write(tmp_path / folder / "sub" / "a.md", ROSES)
    imported(assistant, tmp_path / folder, private=True)
    forget(assistant, matching=name)
    [source] = assistant.imports.private_sources()
    assert "Zofia" not in source.name
    write((tmp_path / folder).rename(tmp_path / "Health") / "b.md", BIOPSY)
    imported(assistant, tmp_path / "Health")
    assert (live_texts(assistant), public(assistant)) == ([BIOPSY, ROSES], [])


def test_marking_a_folder_under_an_alias_covers_its_deleted_files(assistant, tmp_path):
    folder = write(tmp_path / "Zofia" / "a.md", ROSES).parent
    deleted = write(folder / "b.md", BIOPSY)
    imported(assistant, folder)
    forget(assistant, person="Zofia")
    deleted.unlink()
    imported(assistant, folder, private=True)
    assert (live_texts(assistant), public(assistant)) == ([BIOPSY, ROSES], [])


def test_a_file_that_leaves_a_private_folder_under_an_alias_does_not_mark_its_new_folder(assistant, tmp_path):
    path = write(tmp_path / "Zofia" / "a.md", ROSES)
    imported(assistant, path.parent, private=True)
    forget(assistant, person="Zofia")
    path.rename(write(tmp_path / "garden" / "b.md", "Leeks.").with_name("a.md"))
    imported(assistant, tmp_path / "garden")
    assert public(assistant) == ["Leeks."]


def test_a_file_under_an_alias_is_not_taken_for_gone(assistant, tmp_path):
    path = write(tmp_path / "Zofia" / "a.md", ROSES)
    imported(assistant, path.parent)
    forget(assistant, person="Zofia")
    imported(assistant, shutil.copy(path, tmp_path / "b.md"))
    write(path, BIOPSY)
    assert imported(assistant, path.parent).replaced == 1
    assert live_texts(assistant) == [BIOPSY, ROSES]
