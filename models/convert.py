"""Turns the safetensors of a SmolLM2 or SmolLM3 model into a quantized GGUF."""

import ctypes
import json
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from models.errors import ModelError
from models.hardware import physical_cores
from models.native import llama
from models.progress import Progress

# By the checkpoint's `model_type`: llama.cpp's architecture, and its name for the way text is split before BPE.
FAMILIES = {"llama": (gguf.MODEL_ARCH.LLAMA, "smollm"), "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe")}


def convert(checkpoint: Path, target: Path) -> Iterator[Progress]:
    """Writes a 16-bit GGUF one tensor at a time, since all of them together take several GB."""
    config = _read_json(checkpoint / "config.json")
    architecture, pre_tokenizer = FAMILIES[config["model_type"]]
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _add_architecture(writer, config)
    add_tokenizer(writer, checkpoint, pre_tokenizer)
    with ExitStack() as stack:
        # NumPy has no bfloat16, so the weights are read through torch.
        shards = [
            stack.enter_context(safe_open(path, framework="pt")) for path in sorted(checkpoint.glob("*.safetensors"))
        ]
        shard_of = {name: shard for shard in shards for name in shard.keys()}  # noqa: SIM118 (not a dict)
        shapes = {name: shard.get_slice(name).get_shape() for name, shard in shard_of.items()}
        types = {name: np.dtype(np.float32 if len(shape) == 1 else np.float16) for name, shape in shapes.items()}
        for name, shape in shapes.items():
            mapped = names.get_name(name, try_suffixes=(".weight",))
            if mapped is None:
                raise ModelError(f"Cannot convert {checkpoint}: it has an unknown tensor, {name}.")
            writer.add_tensor_info(mapped, shape, types[name], math.prod(shape) * types[name].itemsize)
        try:
            writer.write_header_to_file()
            writer.write_kv_data_to_file()
            writer.write_ti_data_to_file()
            for done, name in enumerate(shapes, 1):
                tensor = shard_of[name].get_tensor(name).float().numpy()
                if heads := rotary_heads(config).get(name.split(".")[-2]):
                    tensor = interleave_rotary_pairs(tensor, heads)
                writer.write_tensor_data(tensor.astype(types[name]))
                yield Progress("Converting to GGUF", done, len(shapes))
        finally:
            writer.close()


def quantize(source: Path, target: Path, quantization: str) -> None:
    options = llama.llama_model_quantize_default_params()
    options.ftype = getattr(llama, f"LLAMA_FTYPE_MOSTLY_{quantization}")
    options.nthread = physical_cores()
    if llama.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)):
        raise ModelError(f"Quantizing into {target.parent} failed. Check that the disk has room, and try again.")


def rotary_heads(config: dict[str, Any]) -> dict[str, int]:
    return {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}


def interleave_rotary_pairs(rows: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, pre_tokenizer: str) -> None:
    """Adds the vocabulary and the chat template. Added tokens that are not special, such as <think>, stay visible."""
    tokenizer, config = (_read_json(checkpoint / name) for name in ("tokenizer.json", "config.json"))
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.get)
    types = {
        text: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for text, token in added.items()
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if (template := checkpoint / "chat_template.jinja").exists():
        writer.add_chat_template(template.read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(_read_json(checkpoint / "tokenizer_config.json")["chat_template"])


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
