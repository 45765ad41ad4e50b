"""Reads an EPUB, chapter by chapter in the order of its spine."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from assistant.base.errors import InputError
from assistant.importing.document import Document
from assistant.importing.files import SourceFile
from assistant.importing.formats.html_text import as_markdown
from assistant.importing.formats.interface import Context, Format, damage_reported
from assistant.importing.formats.markdown import sections_in
from assistant.importing.formats.packages import package_of
from assistant.importing.formats.plain import decoded

ENCRYPTION = "META-INF/encryption.xml"


def read(file: SourceFile, context: Context) -> Iterator[Document]:
    with damage_reported("EPUB"), package_of(file) as book:
        chapters = _chapters(book)
        if ENCRYPTION in book.namelist():  # which is also how fonts are obscured
            locked = fromstring(book.read(ENCRYPTION)).iterfind(".//{*}CipherReference")
            if any(unquote(each.get("URI", "")) in chapters for each in locked):
                raise InputError("it is locked with DRM")
        texts = (as_markdown(decoded(book.read(name), is_html=True)) for name in chapters)
        sections = sections_in("\n\n".join(texts))
    yield Document(sections, is_attachment=True)


def _chapters(book: ZipFile) -> list[str]:
    [root, *_] = fromstring(book.read("META-INF/container.xml")).iterfind(".//{*}rootfile")
    package = fromstring(book.read(path := root.attrib["full-path"]))
    links = {item.get("id"): item.get("href", "") for item in package.iterfind(".//{*}item")}
    names = (unquote(links[each.get("idref")]) for each in package.iterfind(".//{*}itemref"))
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in names))


FORMAT = Format(read, (".epub",))
