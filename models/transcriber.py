"""Turns speech into words with Whisper."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from models.sound import RATE, Samples

# Given no speech, Whisper makes some up. So three signs of that are looked for: no sound, its own doubt, and a loop.
LEAST_PEAK, MOST_DOUBT, MOST_REPETITION = 0.002, 0.6, 2.4
TOKENS_A_SECOND = 12
TEMPERATURES = (0.0, 0.4, 0.8)


class Transcriber:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._processor: Any = transformers.AutoProcessor.from_pretrained(folder, local_files_only=True)
        self._model: Any = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(folder, local_files_only=True)

    def words_in(self, samples: Samples) -> str:
        """Takes up to half a minute of sound, in any language that Whisper knows."""
        if np.abs(samples).max(initial=0) < LEAST_PEAK:
            return ""
        features = self._processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        settings = self._model.generation_config
        with torch.inference_mode():
            heard = self._model.get_encoder()(features)
            start = torch.tensor([[settings.decoder_start_token_id]])
            chances = self._model(encoder_outputs=heard, decoder_input_ids=start).logits[0, 0].softmax(0)
            if chances[settings.no_timestamps_token_id - 1] > MOST_DOUBT:  # the token for "no speech"
                return ""
            language = max(settings.lang_to_id, key=lambda name: chances[settings.lang_to_id[name]])
            options = {"language": language, "max_new_tokens": 10 + TOKENS_A_SECOND * len(samples) // RATE}
            for temperature in TEMPERATURES:
                [tokens] = self._model.generate(
                    encoder_outputs=heard, task="transcribe", temperature=temperature, **options
                )
                text: str = self._processor.decode(tokens, skip_special_tokens=True).strip()
                if len(text.encode()) <= MOST_REPETITION * len(zlib.compress(text.encode())):
                    break
        return text if any(map(str.isalnum, text)) else ""
