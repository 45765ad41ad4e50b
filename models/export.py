"""Turns an encoder's checkpoint into ONNX, once, so that using it needs neither torch nor its slow import."""

import shutil
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from models.catalogue import Encoder
from models.errors import ModelError
from models.network import GRAPH, INPUTS, TOKENIZER, WEIGHTS, Network, optimise

# Unequal in size, since a trace can mistake what it saw for a constant.
TRACED = ["A kettle.", "The ferry leaves at noon."]
CHECKED = ["Rain.", "The orchard lies behind the mill, and floods in most winters. " * 9, "Who rang the bell?"]
TOLERANCE = 1e-2


class _Traceable(torch.nn.Module):
    """Tensors in, and one tensor out."""

    def __init__(self, folder: Path, entry: Encoder) -> None:
        super().__init__()
        self.task = entry.task
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self.most_tokens = entry.most_tokens
        self.model: Any
        if self.task == "embed":
            options = {"attn_implementation": "eager"}
            self.model = SentenceTransformer(str(folder), device="cpu", local_files_only=True, model_kwargs=options)
        else:
            kind = "SequenceClassification" if self.task == "classify" else "QuestionAnswering"
            loader = getattr(transformers, f"AutoModelFor{kind}")
            self.model = loader.from_pretrained(folder, local_files_only=True, attn_implementation="eager")

    def tensors(self, texts: list[str]) -> tuple[torch.Tensor, ...]:
        batch = self.tokenizer(
            texts, padding=True, truncation=True, max_length=self.most_tokens, return_token_type_ids=True
        )
        return tuple(torch.tensor(batch[name]) for name in INPUTS)

    def forward(self, *tensors: torch.Tensor) -> Any:
        inputs = dict(zip(INPUTS, tensors, strict=True))
        if self.task == "embed":
            return torch.nn.functional.normalize(self.model(inputs)["sentence_embedding"])
        output = self.model(**inputs)
        return output.logits if self.task == "classify" else torch.stack([output.start_logits, output.end_logits], 1)


def export(folder: Path, entry: Encoder) -> None:
    """The graph gets its name last, and only if it computes what the checkpoint does."""
    scratch = folder / "partial"
    scratch.mkdir(exist_ok=True)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        source = _Traceable(folder, entry).eval()
        axes = {name: {0: "texts", 1: "tokens"} for name in INPUTS}
        traced = scratch / "traced.onnx"
        torch.onnx.export(source, source.tensors(TRACED), traced, input_names=[*axes], dynamic_axes=axes, dynamo=False)
        optimise(traced, scratch)
        expected = source(*source.tensors(CHECKED)).numpy()
        source.tokenizer.backend_tokenizer.save(str(scratch / TOKENIZER))  # with the padding and limit just used
        if not np.allclose(Network(scratch).run(CHECKED), expected, atol=TOLERANCE):
            raise ModelError(f"{entry.name} gave other results once converted. Report this, with `pip list`.")
    for name in (WEIGHTS, TOKENIZER, GRAPH):
        (scratch / name).replace(folder / name)
    shutil.rmtree(scratch)
