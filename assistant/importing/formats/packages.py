"""Opens the zip that a Word file or an EPUB is."""

import io
import zipfile

from assistant.base.errors import InputError
from assistant.importing.files import SourceFile

LARGEST_FILE, LARGEST_MARKUP = 200_000_000, 50_000_000
MARKUP = (".xml", ".rels", ".html", ".xhtml", ".htm", ".opf")


def package_of(file: SourceFile) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(file.read(LARGEST_FILE)))
    members = package.infolist()
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
        raise InputError("it is compressed in an unusual way. Save it again")
    if sum(each.file_size for each in members) > 2 * LARGEST_FILE:
        raise InputError(f"it expands past the limit of {2 * LARGEST_FILE:,} bytes")
    if sum(each.file_size for each in members if each.filename.lower().endswith(MARKUP)) > LARGEST_MARKUP:
        raise InputError(f"its text expands past the limit of {LARGEST_MARKUP:,} bytes")
    return package
