import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from assistant import KINDS, InputError, LocalAssistant, Message, create_vault, load_settings, write_markdown
from assistant.base.clock import now
from tests.assistant.importing.samples import chatgpt, write
from tests.support import PASSPHRASE, imported, say, write_lines

MARKS = ["![x](http://a/b)", "<img src=c>", "```", "````", "`", "~~~", "\n", "\n\n", "\\", "> ", "- ", "  ", "!", "a"]
SAMPLES = sorted(Path(__file__).parents[2].glob("storage/formats/*.jsonl"))


def test_every_kind_of_record_makes_the_round_trip(assistant, tmp_path, monkeypatch):
    for sample in SAMPLES:
        imported(assistant, sample, include_forgotten=True)
    for text in ("I live in Cork.", "I live in Sligo."):
        imported(assistant, write(tmp_path / "2025-01-10.md", text), own=True, private=True)
    exported = assistant.memory.export()
    assert {record.kind for record in exported} == set(KINDS)
    path = write_lines(tmp_path / "export.txt", msgspec.to_builtins(exported))
    assert imported(assistant, path).added == 0
    assert write_markdown(exported, str(tmp_path / "readable")) > 5

    monkeypatch.setenv("DORMOUSE_HOME", str(tmp_path / "second"))
    create_vault(PASSPHRASE)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as second:
        imported(second, path)
        assert second.memory.export() == exported
        assert imported(second, tmp_path / "2025-01-10.md").added == 0


def test_markdown_has_a_page_for_each_thing_and_no_broken_link(assistant, tmp_path):
    titles = ["../../Up: [a]#b", "Same", "same", "CON"]
    chats = [chatgpt(title, f"My aunt Philippa lives in Sligo. Note {number}.") for number, title in enumerate(titles)]
    imported(assistant, write(tmp_path / "conversations.json", chats))
    list(assistant.sleep.run())
    say(assistant, "Add eggs to my shopping list")
    write_markdown(assistant.memory.export(), str(folder := tmp_path / "out"))
    pages = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.md")}
    assert len({name.casefold() for name in pages if name.startswith("Conversations/2025")}) == len(titles)
    assert "My aunt Philippa lives in Sligo." in pages["People/Philippa.md"]
    assert pages["Lists/shopping.md"] == "- [ ] eggs\n"
    links = re.findall(r"\[\[([^|\]]+)", "".join(pages.values()))
    assert links
    assert {f"{link}.md" for link in links} <= pages.keys()
    assert not any(path.stat().st_mode & 0o077 for path in folder.rglob("*"))


@given(st.lists(st.lists(st.sampled_from(MARKS), min_size=1, max_size=12).map("".join), min_size=1, max_size=3))
@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_no_message_makes_a_page_fetch_anything(tmp_path_factory, said):
    records = [Message(text=text, at=now(), conversation="c", role="user") for text in (*said, "The end.")]
    write_markdown(records, str(folder := tmp_path_factory.mktemp("out")))
    [page] = folder.rglob("*.md")
    html = MarkdownIt().render(page.read_text().split("\n---\n\n", 1)[1])
    assert "<img" not in html
    assert html.endswith("<p>The end.</p>\n")


def test_code_stays_as_it_is_and_no_folder_is_written_over(tmp_path):
    code = "```html\n<img src=a>\n```"
    write_markdown([Message(text=code, at=now(), conversation="c", role="user")], str(tmp_path / "out"))
    assert code in next((tmp_path / "out").rglob("*.md")).read_text()
    with pytest.raises(InputError, match="not an empty folder"):
        write_markdown([], str(tmp_path / "out"))
