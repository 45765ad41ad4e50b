"""Turns speech into words with Whisper."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from models.sound import RATE, Samples

# Given no speech, Whisper makes some up. Speech is louder at some moments than at others, unlike a hum or a hiss.
LEAST_PEAK, LEAST_SWELL, MOMENT = 0.002, 1.3, RATE // 10
MOST_REPETITION, TOKENS_A_SECOND = 2.4, 12


class Transcriber:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._processor: Any = transformers.AutoProcessor.from_pretrained(folder, local_files_only=True)
        self._model: Any = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(folder, local_files_only=True)

    def words_in(self, samples: Samples) -> str:
        """Takes up to half a minute of sound, in any language that Whisper knows."""
        if not _may_be_speech(samples):
            return ""
        features = self._processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        settings = self._model.generation_config
        with torch.inference_mode():
            heard = self._model.get_encoder()(features)
            start = torch.tensor([[settings.decoder_start_token_id]])
            chances = self._model(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].softmax(0)
            language = max(settings.lang_to_id, key=lambda name: chances[settings.lang_to_id[name]])
            no_speech = settings.no_timestamps_token_id - 1
            if chances[no_speech] > chances[settings.lang_to_id[language]]:
                return ""
            options = {"language": language, "max_new_tokens": 10 + TOKENS_A_SECOND * len(samples) // RATE}
            text = self._written(heard, options)
            if len(text.encode()) > MOST_REPETITION * len(zlib.compress(text.encode())):  # it ran in a circle
                text = self._written(heard, options | {"no_repeat_ngram_size": 4})
        return text if any(map(str.isalnum, text)) else ""

    def _written(self, heard: Any, options: dict[str, Any]) -> str:
        [tokens] = self._model.generate(encoder_outputs=heard, task="transcribe", **options)
        return str(self._processor.decode(tokens, skip_special_tokens=True)).strip()


def _may_be_speech(samples: Samples) -> bool:
    if len(samples) < 2 * MOMENT or np.abs(samples).max() < LEAST_PEAK:
        return False
    loudness = samples[: len(samples) // MOMENT * MOMENT].reshape(-1, MOMENT).std(axis=1)
    return bool(loudness.max() > LEAST_SWELL * loudness.min())
