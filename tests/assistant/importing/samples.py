"""Small files in the formats that Dormouse imports."""

import io
import json
import wave
import zipfile
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

# "The spare key is under the blue flower pot", in a voice of the Flite synthesiser.
SPOKEN = Path(__file__).with_name("spoken.ogg")
NOON = 1_741_003_200  # 3 March 2025, UTC


def node(parent, role, *parts, at=NOON, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": at, "content": content, "recipient": "all", "metadata": {}}
    return {"parent": parent, "message": message | fields}


def chatgpt(name, *texts, **fields):
    """The user and the assistant take turns."""
    mapping = {"0": {"parent": None, "message": None}}
    for number, text in enumerate(texts):
        mapping[str(number + 1)] = node(str(number), ("user", "assistant")[number % 2], text, at=NOON + number)
    return {
        "id": name,
        "title": name,
        "create_time": NOON,
        "mapping": mapping,
        "current_node": str(len(texts)),
    } | fields


def turn(uuid, sender, text, minute=0, **fields):
    return {"uuid": uuid, "sender": sender, "text": text, "created_at": f"2025-03-03T12:{minute:02}:00Z"} | fields


def claude(name, *turns):
    return {"uuid": name, "name": name, "created_at": "2025-03-03T12:00:00Z", "chat_messages": list(turns)}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def zipped(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return path


def pdf(*pages, password=None):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    for text in pages:
        page, content = writer.add_blank_page(600, 800), StreamObject()
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(output := io.BytesIO())
    return output.getvalue()


def event(title, *lines):
    return "\n".join(["BEGIN:VEVENT", f"UID:{title}", f"SUMMARY:{title}", *lines, "END:VEVENT"])


def calendar(*parts):
    return "\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).replace("\n", "\r\n")


def picture(*lines, taken=None, size=(900, 400), kind="PNG"):
    from PIL import ExifTags, Image, ImageDraw, ImageFont

    image, exif = Image.new("RGB", size, "white"), Image.Exif()
    ImageDraw.Draw(image).multiline_text((30, 30), "\n".join(lines), "black", ImageFont.load_default(36), spacing=20)
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    image.save(output := io.BytesIO(), kind, exif=exif)
    return output.getvalue()


def wave_of(samples, rate=16_000):
    with wave.open(output := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 2**15).astype("<i2").tobytes())
    return output.getvalue()
