"""Decodes recordings, in memory alone, and cuts them into stretches that the transcriber can take."""

import io
from collections.abc import Iterator

import av
import numpy as np
from numpy.typing import NDArray

from models.errors import TooLarge

Samples = NDArray[np.float32]
RATE, MOST_MINUTES = 16_000, 120
LONGEST, SHORTEST, PAUSE = 30 * RATE, 20 * RATE, RATE // 5
# A playlist would have FFmpeg open other files or addresses.
CONTAINERS = {"format_whitelist": "wav,mp3,mov,aac,ogg,flac,amr,aiff,matroska", "protocol_whitelist": "none"}
TOO_LONG = f"it is longer than the limit of {MOST_MINUTES} minutes"


def decoded(data: bytes) -> Samples:
    with av.open(io.BytesIO(data), "r", container_options=CONTAINERS) as container:
        if (container.duration or 0) > MOST_MINUTES * 60 * av.time_base:
            raise TooLarge(TOO_LONG)
        resampler, parts, length = av.AudioResampler("flt", "mono", RATE), [np.zeros(0, np.float32)], 0
        for frame in container.decode(audio=0):
            parts += (each.to_ndarray()[0] for each in resampler.resample(frame))
            if (length := length + frame.samples) > MOST_MINUTES * 60 * frame.sample_rate:
                raise TooLarge(TOO_LONG)
        return np.concatenate([*parts, *(each.to_ndarray()[0] for each in resampler.resample(None))])


def stretches(samples: Samples) -> Iterator[tuple[int, Samples]]:
    """Yields each stretch with its start. A cut falls in the quietest moment near the longest that a stretch may be."""
    start = 0
    while len(samples) - start > LONGEST:
        loudness = np.abs(samples[start + SHORTEST : start + LONGEST]).reshape(-1, PAUSE).mean(axis=1)
        end = start + SHORTEST + int(loudness.argmin()) * PAUSE + PAUSE // 2
        yield start, samples[start:end]
        start = end
    if len(samples):
        yield start, samples[start:]
