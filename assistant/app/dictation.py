"""Takes down what is said into the microphone. It runs in the front end's process, and the sound stays in memory."""

from contextlib import closing
from typing import Any

from assistant.base import paths
from assistant.base.errors import InputError
from models.catalogue import SPEECH
from models.senses import Senses
from models.store import ModelStore

DICTATION_MINUTES = 10
NO_MICROPHONE = "No microphone could be opened. Plug one in, and allow your terminal to use it."
NO_PORTAUDIO = "No microphone can be used without the PortAudio library. On Debian or Ubuntu, install libportaudio2."


class Dictation:
    def __init__(self) -> None:
        self._senses = Senses(ModelStore(paths.models_folder()))
        self._stream: Any = None
        self._parts: list[Any] = []
        self._is_wanted = False

    @property
    def is_listening(self) -> bool:
        return self._stream is not None

    def start(self) -> None:
        self._is_wanted = True
        self._senses.folder_of(SPEECH.name)
        try:
            import sounddevice
        except OSError as error:
            raise InputError(NO_PORTAUDIO) from error
        self._parts = []
        try:
            # Not every microphone can record at another rate than its own.
            stream = sounddevice.InputStream(channels=1, dtype="float32", callback=self._keep)
            stream.start()
        except (sounddevice.PortAudioError, ValueError) as error:
            raise InputError(NO_MICROPHONE) from error
        self._stream = stream
        if not self._is_wanted:  # it was cancelled meanwhile
            self.cancel()

    def cancel(self) -> None:
        self._is_wanted = False
        stream, self._stream = self._stream, None
        if stream:
            with closing(stream):
                stream.stop()
        self._parts = []

    def finish(self) -> str:
        """Stops listening, and returns the words. Silence gives none."""
        rate, parts = int(self._stream.samplerate) if self._stream else 0, self._parts
        self.cancel()
        if not (rate and parts):
            return ""
        import numpy as np
        from scipy.signal import resample_poly

        from models import sound

        samples = resample_poly(np.concatenate(parts), sound.RATE, rate).astype(np.float32)
        words = (self._senses.transcriber.words_in(stretch) for _, stretch in sound.stretches(samples))
        return " ".join(filter(None, words))

    def _keep(self, samples: Any, *_: object) -> None:
        self._parts.append(samples[:, 0].copy())
