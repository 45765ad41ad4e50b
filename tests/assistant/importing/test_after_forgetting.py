"""What was forgotten stays away when files are moved, edited and imported again, and nothing else does."""

import json
import shutil

import msgspec
import pytest

from assistant import ForgetRequest, Note
from assistant.base.clock import now
from assistant.importing.reports import FORGOTTEN_PARTS
from tests.assistant.importing.samples import write
from tests.storage.support import texts_on_disk
from tests.support import imported, line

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


@pytest.mark.parametrize("marker", ["", "- ", "1. ", "2) ", "> * [x] ", "**"])
@pytest.mark.parametrize("secret", ["Gate code: 7391", "swordfish 7391. Hush.", "Gate:\n7391"])
def test_a_short_secret_stays_away_when_its_file_is_renamed_or_laid_out_anew(assistant, tmp_path, secret, marker):
    path = write(tmp_path / "n" / "a.md", f"{ROSES}\n\n{secret}\n\nLeeks.")
    imported(assistant, path.parent)
    forget(assistant, matching="7391")
    # A label on a line of its own is not forgotten, and so follows the file's layout.
    left = [text.replace("Gate:", f"{marker}Gate:") for text in live_texts(assistant)]
    for name in ("a.md", "b.md", "b.md", "c.md"):
        path = write(path.rename(path.with_name(name)), f"{ROSES}\n\n{marker}{secret}\n\nLeeks.")
        imported(assistant, path.parent)
        assert live_texts(assistant) == left
    imported(assistant, path.rename(path.with_name("d.md")), include_forgotten=True)
    assert ["7391" in text for text in live_texts(assistant)] == [True]


def test_a_whole_note_of_short_lines_stays_away_under_another_name(assistant, tmp_path):
    imported(assistant, path := write(tmp_path / "a.md", "gate 7391\nwifi quokka\nsafe 1122"))
    forget(assistant, ids=(live(assistant)[0].id,))
    report = imported(assistant, path.rename(tmp_path / "b.md"))
    assert (live(assistant), report.forgotten, report.complete) == ([], 1, True)


def test_the_bans_of_the_first_release_still_hold(assistant, tmp_path):
    bans = [Note(text=text, at=now()) for text in ("a.md\n- Gate: 7391", f"\n{ROSES}")]
    assistant.core.memory.erase([], [], bans, mark=True)
    imported(assistant, write(tmp_path / "a.md", f"{ROSES}\n- Gate: 7391\n- Leeks"))
    assert live_texts(assistant) == ["- Leeks"]


def test_a_sentence_that_another_file_shares_stays_there_and_a_cut_is_reported(assistant, tmp_path):
    imported(assistant, write(tmp_path / "a.md", f"{ROSES}\n\nMood: fine\n\n{BIOPSY}"))
    [first] = live(assistant)
    imported(assistant, other := write(tmp_path / "b.md", f"{ROSES}\n\nMood: fine"))
    forget(assistant, ids=(first.id,))
    assert not imported(assistant, write(other, edited := f"{ROSES}\n\nMood: fine\n\nLeeks.")).skipped_files
    report = imported(assistant, write(tmp_path / "c.md", f"Mood: fine\n\n{ROSES}"))
    assert (live_texts(assistant), report.skipped_files) == (["Mood: fine", edited], {FORGOTTEN_PARTS: ["c.md"]})


def everything(assistant):
    return msgspec.json.encode([assistant.memory.export(), assistant.imports.listed()]).decode().lower()


@pytest.mark.parametrize("head", ["---\ntags: [zofia, garden]\n---\nAsk her.", "Ask [[Zofia|her]] of the [[garden]]."])
@pytest.mark.parametrize("way", ["matching", "person"])
def test_a_tag_or_a_link_goes_without_its_note(assistant, home, tmp_path, head, way):
    imported(assistant, path := write(tmp_path / "a.md", f"{head}\n\n{ROSES}"))
    [before] = live(assistant)
    plan = forget(assistant, **{way: "Zofia"})
    assert (plan.erase, [name.lower() for name in plan.renamed]) == ((), ["zofia"])
    assert "zofia" not in " ".join(texts_on_disk(home / "vault")).lower()
    assert imported(assistant, path).added == 0
    assert [(note.id, note.text, note.place.links) for note in live(assistant)] == [
        (before.id, before.text, ("garden",))
    ]


def test_a_forgotten_person_stays_out_of_the_labels_of_later_imports(assistant, tmp_path):
    files = {
        "a.md": f"---\ntags: [zofia]\n---\n# Garden\n{ROSES}\n# Zofia\n## Gifts\nA scarf.",
        "about_zofia.md": "She snores.",
        "chat.jsonl": json.dumps(line("Zofia called.", conversation="zofia")),
    }
    folder = tmp_path / "from Zofia"
    for name, text in files.items():
        write(folder / name, text)
    imported(assistant, folder)
    forget(assistant, person="Zofia")
    for name, text in files.items():
        more = json.dumps(line("It rains.", conversation="zofia")) if name == "chat.jsonl" else f"Leeks {len(name)}."
        write(folder / name, f"{text}\n{more}")
    assert [imported(assistant, folder).added for _ in range(2)] == [3, 0]
    assert live_texts(assistant) == ["Leeks 14.", "Leeks 4.", ROSES]
    assert "zofia" not in everything(assistant)
    imported(assistant, folder, include_forgotten=True)
    assert "Zofia › Gifts" in [note.place.heading for note in live(assistant)]


def test_an_import_under_an_alias_is_undone_by_its_name(assistant, tmp_path):
    imported(assistant, write(tmp_path / "Zofia" / "a.md", ROSES).parent)
    forget(assistant, person="Zofia")
    forget(assistant, imported="Zofia", undo=True)
    assert live(assistant) == []
