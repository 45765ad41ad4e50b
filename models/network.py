"""An exported encoder and its tokenizer, run by ONNX Runtime. Any thread may use it."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.catalogue import EXPORTED
from models.hardware import physical_cores

GRAPH, WEIGHTS, TOKENIZER = EXPORTED
INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
Text = str | tuple[str, str]

# These libraries read their switches when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
os.environ["TRANSFORMERS_VERBOSITY"] = "error"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
SILENT = 4


class Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.log_severity_level = SILENT
        options.intra_op_num_threads = physical_cores()
        # Its idle threads would go on spinning, on the cores that llama.cpp needs next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_cpu_mem_arena = False  # it would keep the memory of the longest batch for ever
        slower = ["SkipLayerNormFusion"]  # than the two steps that it joins
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"], disabled_optimizers=slower
        )
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.encode_special_tokens = True  # which keeps a typed "[SEP]" text

    def run(self, texts: Sequence[Text]) -> NDArray[np.float32]:
        encoded = self.tokenizer.encode_batch(list(texts))
        wanted = (given.name for given in self._session.get_inputs())
        inputs = {name: np.array([getattr(one, INPUTS[name]) for one in encoded], np.int64) for name in wanted}
        return np.asarray(self._session.run(None, inputs)[0])


def optimise(graph: Path, folder: Path) -> None:
    """Does ahead what loading would do, and puts the weights in a file from which only the rows in use are read."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = SILENT
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC  # which suits any CPU
    options.optimized_model_filepath = str(folder / GRAPH)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", WEIGHTS)
    onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
