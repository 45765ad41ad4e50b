"""Reads a Word file, with its headings, tables, text boxes, footnotes and comments."""

from collections.abc import Iterator

from assistant.base.errors import InputError
from assistant.importing.days import day_of_name
from assistant.importing.document import Document
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import as_markdown
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.markdown import sections_in
from assistant.importing.formats.packages import package_of

OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
STYLES = "p[style-name='Title'] => h1:fresh\ncomment-reference => sup"
LINK_BACK = " ↑"  # from a footnote


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    import mammoth

    if Sample(file, False).start.startswith(OLD_OR_LOCKED):
        raise InputError("it has a password, or is in Word's old format. Save a copy as .docx, without a password")
    with damage_reported("Word file"), package_of(file) as package:
        pictures = sum(name.startswith("word/media/") for name in package.namelist())
        margins = sum(name.startswith(("word/header", "word/footer")) for name in package.namelist())
        html = mammoth.convert_to_html(
            package.fp, style_map=STYLES, convert_image=lambda picture: [], external_file_access=False
        ).value
        sections = sections_in(as_markdown(html).replace(LINK_BACK, ""))
    yield Document(
        sections,
        day_of_name(file.name),
        left_out={"pictures in documents": pictures, "page headers and footers": margins},
    )


FORMAT = Format(read, (".docx",))
