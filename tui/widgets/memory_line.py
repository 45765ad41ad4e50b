from textual.content import Content

from assistant import Record, one_line
from tui.printable import printable
from tui.wording import day_of, label_of, source_label

SHOWN_CHARACTERS = 500


def memory_line(record: Record, excerpt: str | None = None) -> Content:
    text = printable(one_line(excerpt or record.text, SHOWN_CHARACTERS))
    return Content.assemble((f"{day_of(record)} · {label_of(record)} · {source_label(record)}", "dim"), text)
