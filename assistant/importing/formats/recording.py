"""Transcribes a recording. Each stretch of up to half a minute becomes a note, under the time at which it begins."""

import re
from collections.abc import Iterator

from assistant.importing.days import day_of_name
from assistant.importing.document import Document, Section
from assistant.importing.files import SourceFile
from assistant.importing.formats.interface import Context, Format, Sample, damage_reported
from assistant.importing.formats.picture import digest_of
from models.catalogue import SPEECH
from storage.records import Original

LARGEST_FILE = 1_500_000_000
_MARK = re.compile(rb"RIFF....WAVE|OggS|fLaC|ID3[\2-\4]|#!AMR|....ftypM4A|FORM....AIF", re.DOTALL)


def read(file: SourceFile, context: Context) -> Iterator[Document | int]:
    from models import sound

    data = file.read(LARGEST_FILE)
    sections = list(context.read_before(uid := digest_of(data)))
    if not sections:
        with damage_reported("recording"):
            samples = sound.decoded(data)
        for start, stretch in sound.stretches(samples):
            yield file.size * start // len(samples)
            if text := "(speech)" if context.request.dry_run else context.senses.transcriber.words_in(stretch):
                minutes, seconds = divmod(start // sound.RATE, 60)
                sections.append(Section(text, f"at {minutes}:{seconds:02}", original=Original("recording", uid)))
    remarks = [] if sections else ["no speech was heard in it"]
    yield Document(sections, day_of_name(file.name), remarks=remarks, is_attachment=True)


def _recognises(sample: Sample) -> object:
    return _MARK.match(sample.start)


SUFFIXES = (".wav", ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".flac", ".amr", ".aif", ".aiff")
FORMAT = Format(read, SUFFIXES, _recognises, needs=SPEECH.name)
