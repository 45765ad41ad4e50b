"""Times each importer on a generated file of a usual size and of ten times that, and then a large watched folder."""

import json
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from assistant import Assistant, ImportRequest, LocalAssistant, WatchedFolder, load_settings
from benchmarks.harness import PASSPHRASE, new_assistant, new_vault

WATCHED_FILES, IDLE_SECONDS = 10_000, 70
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
Rows = Iterator[tuple[int, datetime, str]]
File = str | dict[str, str]  # a text, or the members of a zip


def rows(count: int) -> Rows:
    start = datetime(2020, 1, 13, tzinfo=UTC)
    return (
        (n, start + timedelta(minutes=17 * n), f"Crate {n} of {count} is in the shed by the mill.")
        for n in range(count)
    )


def calendar(made: Rows) -> File:
    events = (
        f"BEGIN:VEVENT\nUID:{text}\nSUMMARY:{text}\nDTSTART:{at:%Y%m%dT%H%M%SZ}\n"
        + "RRULE:FREQ=WEEKLY\n" * (n % 20 == 0)
        + "END:VEVENT\n"
        for n, at, text in made
    )
    return f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR\n"


def contacts(made: Rows) -> File:
    return "".join(f"BEGIN:VCARD\nFN:Oda {n}\nTEL:{n}\nNOTE:{text}\nBDAY:{at:%F}\nEND:VCARD\n" for n, at, text in made)


def whatsapp(made: Rows) -> File:
    return "".join(f"{at:%d/%m/%Y, %H:%M} - Oda: {text}\n" for _, at, text in made)


def telegram(made: Rows) -> File:
    said = [{"id": n, "date_unixtime": str(int(at.timestamp())), "from": "Oda", "text": text} for n, at, text in made]
    return json.dumps({"messages": said})


def mail(made: Rows) -> File:
    return "".join(
        f"From o@example.org {at:%c}\nFrom: o@example.org\nDate: {at:%a, %d %b %Y %T %z}\n\n{text * 20}\n\n"
        for _, at, text in made
    )


def page(made: Rows) -> str:
    return "".join(f"<h2>Part {n}</h2>" * (n % 10 == 0) + f"<p>{text * 5}</p>" for n, _, text in made)


def word(made: Rows) -> File:
    body = "".join(f"<w:p><w:r><w:t>{text * 5}</w:t></w:r></w:p>" for _, _, text in made)
    return {"word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'}


def book(made: Rows) -> File:
    spine = '<package><item id="1" href="a.html"/><itemref idref="1"/></package>'
    return {"META-INF/container.xml": '<c><rootfile full-path="a.opf"/></c>', "a.opf": spine, "a.html": page(made)}


def table(made: Rows) -> File:
    return "Day,What,Paid\n" + "".join(f"{at:%F},{text},{n}\n" for n, at, text in made)


FORMATS: dict[str, tuple[Callable[[Rows], File], int, str]] = {
    "a.ics": (calendar, 1000, "events"),
    "a.vcf": (contacts, 500, "contacts"),
    "WhatsApp.txt": (whatsapp, 5000, "messages"),
    "result.json": (telegram, 5000, "messages"),
    "a.mbox": (mail, 500, "mails"),
    "a.docx": (word, 300, "paragraphs"),
    "a.epub": (book, 2000, "paragraphs"),
    "a.html": (page, 200, "paragraphs"),
    "a.csv": (table, 2000, "rows"),
}


def write(path: Path, content: File) -> Path:
    path.parent.mkdir(exist_ok=True)
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
        return path
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in content.items():
            archive.writestr(name, text)
    return path


def seconds_of(work: Iterator[object]) -> float:
    started = time.perf_counter()
    list(work)
    return time.perf_counter() - started


def time_the_import(assistant: Assistant, path: Path) -> float:
    return seconds_of(assistant.imports.add(ImportRequest(str(path))))


def time_watching(assistant: LocalAssistant, folder: Path) -> None:
    for number, _, text in rows(WATCHED_FILES):
        write(folder / f"{number}.md", text)
    print(f"Adding {WATCHED_FILES:,} files: {seconds_of(assistant.watching.add(WatchedFolder(str(folder)))):.1f} s")
    print(f"Catching up with no change: {seconds_of(assistant.core.watching.catch_up()):.2f} s")
    assistant.core.watching.start()
    time.sleep(2)
    used = time.process_time()
    time.sleep(IDLE_SECONDS)
    print(f"Idle: {(time.process_time() - used) / IDLE_SECONDS:.2%} of a core")
    write(folder / "0.md", "It has moved to the loft.")
    revision, started = assistant.core.memory.revision, time.perf_counter()
    while assistant.core.memory.revision == revision:
        time.sleep(0.05)
    print(f"An edit is in memory after {time.perf_counter() - started:.1f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for file, (make, usual, unit) in FORMATS.items():
            with new_assistant() as assistant:
                paths = (write(scratch / str(count) / file, make(rows(count))) for count in (usual, 10 * usual))
                once, tenfold = (time_the_import(assistant, path) for path in paths)
            print(f"| {file} | {usual:,} {unit} | {once:.1f} s | {tenfold:.1f} s |", flush=True)
        with new_vault(), LocalAssistant.open(load_settings(), PASSPHRASE) as assistant:
            time_watching(assistant, scratch / "watched")


if __name__ == "__main__":
    main()
