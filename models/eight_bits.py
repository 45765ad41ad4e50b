"""Rounds an exported encoder's matrices to 8 bits, which more than doubles its speed."""

import logging
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from models.catalogue import EXPORTED
from models.network import GRAPH, TOKENIZER, optimise
from models.store import sync


def in_eight_bits(folder: Path) -> Path:
    """Returns the folder of the encoder's rounded copy, and makes the copy if need be, which takes seconds.

    On a disk that is full or read-only, it returns `folder` itself, which gives nearly the same results more slowly.
    """
    copy = folder / "8-bit"
    if not copy.is_dir():
        with suppress(OSError), tempfile.TemporaryDirectory(dir=folder) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            _quantize(folder / GRAPH, rounded := Path(scratch, GRAPH))
            optimise(rounded, draft)
            shutil.copyfile(folder / TOKENIZER, draft / TOKENIZER)
            for file in EXPORTED:
                sync(draft / file)
            draft.rename(copy)  # which fails if another process was first
    return copy if copy.is_dir() else folder


def _quantize(graph: Path, result: Path) -> None:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    logging.disable(logging.WARNING)  # its advice goes to the root logger, and so to the user's terminal
    try:
        quantize_dynamic(
            onnx.load(graph),
            result,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # with the full range, sums overflow on an x86 CPU that lacks VNNI
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)
