"""Hands llama.cpp an adapter as a stream over RAM."""

import ctypes
from typing import Any

from models.errors import ModelError
from models.native import llama


def load_adapter(model: Any, data: bytes) -> Any:
    libc = ctypes.CDLL(None)
    libc.fmemopen.restype, libc.fmemopen.argtypes = ctypes.c_void_p, [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p]
    libc.fclose.argtypes = [ctypes.c_void_p]
    adapter = None
    if stream := libc.fmemopen(data, len(data), b"rb"):
        adapter = llama.llama_adapter_lora_init_from_file_ptr(model, stream)
        libc.fclose(stream)
    if not adapter:
        raise ModelError("llama.cpp cannot apply the adapter to this model. `dormouse adapters off` switches it off.")
    return adapter
