"""Tiny models with random weights, of kinds that the catalogue lacks. They write nonsense, but always the same."""

import gguf
import numpy as np

from models.convert import add_tokenizer

WIDTH, HEADS, LAYERS, WINDOW, TOKENS = 64, 2, 6, 16, 49152
_ATTENTION = dict.fromkeys(("attn_q", "attn_k", "attn_v", "attn_output"), (WIDTH, WIDTH)) | dict.fromkeys(
    ("attn_q_norm", "attn_k_norm"), (WIDTH // HEADS,)
)
_COMMON = dict.fromkeys(("ffn_gate", "ffn_up", "ffn_down"), (WIDTH, WIDTH)) | dict.fromkeys(
    ("attn_norm", "ffn_norm"), (WIDTH,)
)
_CONVOLUTION = {
    "shortconv.conv": (WIDTH, 3),
    "shortconv.in_proj": (3 * WIDTH, WIDTH),
    "shortconv.out_proj": (WIDTH, WIDTH),
}


def hybrid(path, checkpoint):
    """Like LFM2, it has layers with a running state, which cannot go back."""
    writer = gguf.GGUFWriter(path, "lfm2")
    writer.add_head_count_kv([0, HEADS] * (LAYERS // 2))
    writer.add_shortconv_l_cache(3)
    return _write(writer, checkpoint, [_CONVOLUTION, _ATTENTION] * (LAYERS // 2), "token_embd_norm")


def sliding(path, checkpoint):
    """Like Gemma 3, it has layers that see only the last few tokens."""
    writer = gguf.GGUFWriter(path, "gemma3")
    writer.add_head_count_kv(HEADS)
    writer.add_sliding_window(WINDOW)
    layer = _ATTENTION | dict.fromkeys(("post_attention_norm", "post_ffw_norm"), (WIDTH,))
    return _write(writer, checkpoint, [layer] * LAYERS, "output_norm")


def _write(writer, checkpoint, layers, last_norm):
    writer.add_block_count(LAYERS)
    writer.add_context_length(2048)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(HEADS)
    writer.add_layer_norm_rms_eps(1e-5)
    add_tokenizer(writer, checkpoint, "smollm")
    shapes = {"token_embd": (TOKENS, WIDTH), "output": (TOKENS, WIDTH), last_norm: (WIDTH,)}
    for number, layer in enumerate(layers):
        shapes |= {f"blk.{number}.{name}": shape for name, shape in (_COMMON | layer).items()}
    chance = np.random.default_rng(0)
    for name, shape in shapes.items():
        values = np.ones(shape) if len(shape) == 1 else chance.normal(0, 0.2, shape)
        writer.add_tensor(f"{name}.weight", values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return writer.path
