"""Decodes pictures, in memory alone."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import pi_heif
from PIL import ExifTags, Image, ImageOps

from models.errors import TooLarge

MOST_PIXELS = 60_000_000
SCANNED_SIDE = 2000  # pixels, for a page of a PDF
# Pillow would hand some other formats to other programs, through a file.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF")
TOO_LARGE = f"it is larger than the limit of {MOST_PIXELS:,} pixels"
pi_heif.register_heif_opener()


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Reads only the header, so a picture that is too large is refused at once."""
    with warnings.catch_warnings(action="ignore"):
        try:
            picture = Image.open(io.BytesIO(data), formats=FORMATS)
        except Image.DecompressionBombError as error:
            raise TooLarge(TOO_LARGE) from error
        with picture:
            _refuse_too_large(picture)
            yield picture


def taken_at(picture: Image.Image) -> tuple[str, str]:
    """Returns the camera's clock and its offset, as EXIF spells them. Either may be empty."""
    exif = picture.getexif()
    details = exif.get_ifd(ExifTags.IFD.Exif)
    clock = details.get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime) or ""
    return str(clock).strip("\0 "), str(details.get(ExifTags.Base.OffsetTimeOriginal, "")).strip("\0 :")


def pages_in(picture: Image.Image) -> int:
    """The frames of other formats are an animation, or other views of one photo."""
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def pages_of(picture: Image.Image) -> Iterator[Image.Image]:
    """Yields each page upright, and on white where it is transparent."""
    for number in range(pages_in(picture)):
        if picture.format == "TIFF":
            picture.seek(number)
        _refuse_too_large(picture)
        page = ImageOps.exif_transpose(picture).convert("RGBA")
        yield Image.alpha_composite(Image.new("RGBA", page.size, "white"), page).convert("RGB")


def page_of_pdf(data: bytes, number: int) -> Image.Image:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        page = document[number - 1]
        picture: Image.Image = page.render(scale=SCANNED_SIDE / max(page.get_size())).to_pil()
        return picture.convert("RGB")


def _refuse_too_large(picture: Image.Image) -> None:
    if picture.width * picture.height > MOST_PIXELS:
        raise TooLarge(TOO_LARGE)
