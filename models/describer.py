"""Describes a picture with a small vision model."""

from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

ASKING = [
    {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": "Describe this picture in one sentence."}]}
]
MOST_TOKENS = 50


class Describer:
    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # In tiles, a picture would take over ten times as long.
        self._processor: Any = transformers.AutoProcessor.from_pretrained(
            folder, local_files_only=True, do_image_splitting=False
        )
        self._model: Any = transformers.AutoModelForImageTextToText.from_pretrained(
            folder, local_files_only=True, dtype=torch.float32
        )

    def described(self, picture: Image.Image) -> str:
        prompt = self._processor.apply_chat_template(ASKING, add_generation_prompt=True)
        inputs = self._processor(text=prompt, images=[picture], return_tensors="pt")
        with torch.inference_mode():
            [tokens] = self._model.generate(**inputs, max_new_tokens=MOST_TOKENS, do_sample=False)
        text: str = self._processor.decode(tokens[inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        return " ".join((text[: text.rfind(".") + 1] or text).split())
