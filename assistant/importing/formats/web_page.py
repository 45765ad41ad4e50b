"""Reads a saved web page, as HTML or as a single-file archive."""

import email
import email.policy
import re
from collections.abc import Iterator

from assistant.importing.days import day_of_name
from assistant.importing.document import LARGEST_TEXT_FILE, Document
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import as_markdown
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.markdown import sections_in
from assistant.importing.formats.plain import decoded

ARCHIVES = (".mhtml", ".mht")


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    data = file.read(LARGEST_TEXT_FILE)
    with damage_reported("web page"):
        if file.suffix in ARCHIVES:
            parts = email.message_from_bytes(data, policy=email.policy.default).walk()
            pages = [part.get_payload(decode=True) for part in parts if part.get_content_type() == "text/html"]
            data = next(page for page in pages if isinstance(page, bytes))
        sections = sections_in(as_markdown(decoded(data, is_html=True)))
    yield Document(sections, day_of_name(file.name), is_attachment=True)


def _recognises(sample: Sample) -> object:
    return not sample.file.suffix and re.match(r"\s*<(?:!doctype html|html)\b", sample.text, re.IGNORECASE)


FORMAT = Format(read, (".html", ".htm", ".xhtml", *ARCHIVES), _recognises)
