"""Extractive question answering: the words of a passage that answer a question, if any do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from models.catalogue import FINDER
from models.encoders import LazyModel
from models.store import ModelStore

MOST_TOKENS, LONGEST_ANSWER = 384, 20


class Finding(NamedTuple):
    text: str
    confidence: float  # log-odds against there being no answer


class Finder(LazyModel):
    def __init__(self, store: ModelStore) -> None:
        super().__init__(store, FINDER)

    def find(self, question: str, passages: Sequence[str]) -> list[Finding]:
        """The likeliest answer in each passage."""
        return [self._find(question, passage) for passage in passages]

    def _find(self, question: str, passage: str) -> Finding:
        import torch

        tokenizer, model = self.load()
        with self._running, torch.inference_mode():
            pair = tokenizer(question, passage, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
            logits = model(**pair)
        starts, ends = logits.start_logits[0].numpy(), logits.end_logits[0].numpy()
        inside = np.array([index for index, part in enumerate(pair.sequence_ids()) if part == 1])
        lengths = inside[None, :] - inside[:, None]
        spans = np.where((lengths >= 0) & (lengths < LONGEST_ANSWER), starts[inside, None] + ends[inside], -np.inf)
        first, last = (pair.token_to_chars(int(inside[index])) for index in divmod(spans.argmax(), len(inside)))
        # The model points at its first token to say that there is no answer.
        return Finding(passage[first.start : last.end].strip(), float(spans.max() - starts[0] - ends[0]))

    def _open(self, folder: Path) -> Any:
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        return (
            AutoTokenizer.from_pretrained(folder, local_files_only=True, split_special_tokens=True),
            AutoModelForQuestionAnswering.from_pretrained(folder, local_files_only=True),
        )
