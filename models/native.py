"""llama.cpp's C interface, silenced: its log would draw over the app, and can quote the prompt."""

import ctypes
from typing import Any

import llama_cpp

# The bindings are ctypes functions, whose annotations do not describe what they really accept.
llama: Any = llama_cpp

_discard_log = llama.llama_log_callback(lambda level, text, data: None)
llama.llama_log_set(_discard_log, ctypes.c_void_p())
llama.llama_backend_init()
