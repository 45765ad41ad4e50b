"""From peft's weights to the GGUF that llama.cpp applies, all in RAM."""

import io
import json
from pathlib import Path

import gguf
import numpy as np
import safetensors.numpy

from models.convert import FAMILIES, interleave_rotary_pairs, rotary_heads
from models.lora.job import ALPHA


def as_gguf(weights: bytes, checkpoint: Path) -> bytes:
    config = json.loads((checkpoint / "config.json").read_bytes())
    architecture, _ = FAMILIES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    writer, tensors = gguf.GGUFWriter(None, gguf.MODEL_ARCH_NAMES[architecture]), []
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, ALPHA)
    for name, tensor in sorted(safetensors.numpy.load(weights).items()):
        module, half, _ = name.removeprefix("base_model.model.").rsplit(".", 2)
        if half == "lora_B" and (heads := rotary_heads(config).get(module.rpartition(".")[2])):
            tensor = interleave_rotary_pairs(tensor, heads)
        tensors.append(stored := tensor.astype(np.float16))
        writer.add_tensor_info(
            f"{names.get_name(module)}.weight.{half.lower()}", stored.shape, stored.dtype, stored.nbytes
        )
    # The writer would open a file by itself, and writes tensors to real files only.
    output = io.BytesIO()
    writer.fout, writer.state = [output], gguf.WriterState.EMPTY  # type: ignore[list-item]
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for data in (*(tensor.tobytes() for tensor in tensors), b""):
        writer.write_padding(output, output.tell())
        output.write(data)
    return output.getvalue()
