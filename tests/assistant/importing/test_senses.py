"""Pictures and speech, with the real models."""

import io
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from assistant import Dictation, Filter, InputError
from models import sound
from models.ocr import Ocr
from tests.assistant.importing.samples import SPOKEN, picture, wave_of, write
from tests.support import imported

pytestmark = pytest.mark.slow
RECEIPT = ("Quay Street Grill, table four", "Two burgers and chips      18.50", "Total                        21.90")


def notes(assistant):
    return assistant.memory.browse(Filter(kind="note"))


def test_without_its_model_a_file_is_named_and_nothing_is_fetched(assistant, tmp_path):
    path = write(tmp_path / "all/a.png", picture("Hello"))
    with pytest.raises(InputError, match="dormouse models get pictures"):
        imported(assistant, path)
    [(reason, names)] = imported(assistant, path.parent).skipped_files.items()
    assert ("models get pictures" in reason, names) == (True, ["a.png"])


def test_a_photo_is_read_once_and_dated_by_its_camera(assistant, senses, tmp_path, monkeypatch):
    path = write(tmp_path / "a.jpg", picture(*RECEIPT, taken="2024:06:03 12:30:00", kind="JPEG"))
    imported(assistant, path)
    [note] = notes(assistant)
    assert (note.text.splitlines()[-1], f"{note.at:%Y-%m-%d %H:%M}") == ("Total 21.90", "2024-06-03 12:30")
    assert "21.90" in assistant.imports.attachment(str(path), "how much").text
    monkeypatch.setattr(Ocr, "text_in", None)
    assert imported(assistant, path).already_known == 1


def test_a_scanned_page_of_a_pdf_is_read(assistant, senses, tmp_path):
    imported(assistant, write(tmp_path / "a.pdf", picture(*RECEIPT, kind="PDF")))
    assert [("21.90" in note.text, note.place.page) for note in notes(assistant)] == [(True, 1)]


def test_sleep_describes_a_picture_without_text_as_a_guess(assistant, senses, tmp_path):
    Image.new("RGB", (1000, 1), "red").save(data := io.BytesIO(), "PNG")
    folder = write(tmp_path / "all/a.png", data.getvalue()).parent
    imported(assistant, folder)
    assert notes(assistant)[0].text == "The picture a.png."
    list(assistant.sleep.run())
    assert imported(assistant, folder).added == 0
    assert "\n\nA guess at what it shows: " in notes(assistant)[0].text


def test_what_is_too_large_or_no_recording_is_refused(assistant, senses, tmp_path, monkeypatch):
    Image.new("1", (9000, 9000)).save(huge := io.BytesIO(), "PNG")
    monkeypatch.setattr(sound, "MOST_MINUTES", 0.01)
    for name, content, cause in [
        ("a.png", huge.getvalue(), "60,000,000 pixels"),
        ("a.jpg", b"no picture", "not a readable picture"),
        ("a.wav", wave_of(np.zeros(16_000)), "longer than the limit"),
        ("a.mp3", f"ffconcat version 1.0\nfile {SPOKEN}\n", "not a readable recording"),
    ]:
        with pytest.raises(InputError, match=cause):
            imported(assistant, write(tmp_path / name, content))


def test_a_recording_is_transcribed_with_times_and_noise_gives_no_words(assistant, senses, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.02, 31 * sound.RATE)
    samples = np.concatenate([noise, sound.decoded(SPOKEN.read_bytes())])
    imported(assistant, write(tmp_path / "memo.wav", wave_of(samples)))
    [note] = notes(assistant)
    assert ("under the blue flower" in note.text, note.place.heading[:6]) == (True, "at 0:2")


@pytest.mark.parametrize(("loudness", "words"), [(1, "flower pot."), (0, "")])
def test_dictation(senses, monkeypatch, loudness, words):
    def microphone(callback, **_):
        heard = np.repeat(sound.decoded(SPOKEN.read_bytes()), 3)[:, None] * loudness
        return SimpleNamespace(samplerate=48_000, start=lambda: callback(heard), stop=list, close=list)

    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(InputStream=microphone, __spec__=True))
    (dictation := Dictation()).start()
    assert dictation.finish()[-11:] == words


def test_no_microphone_gives_a_clear_message(senses, monkeypatch):
    def missing(**_):
        raise ValueError("No input device")

    fake = SimpleNamespace(InputStream=missing, PortAudioError=OSError, __spec__=True)
    monkeypatch.setitem(sys.modules, "sounddevice", fake)
    with pytest.raises(InputError, match="No microphone"):
        Dictation().start()
