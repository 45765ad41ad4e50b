"""A chat model's weights in llama.cpp, which its contexts share."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Any

from models.errors import Cancelled, ModelUnavailable
from models.hardware import HardwareSettings, physical_cores
from models.lora.loading import load_adapter
from models.native import llama
from models.vocabulary import Vocabulary


class Weights:
    def __init__(self, path: Path, hardware: HardwareSettings, stop: Event | None = None) -> None:
        self.threads = hardware.threads or physical_cores()
        self.on_gpu = bool(hardware.gpu_layers and llama.llama_supports_gpu_offload())
        options = llama.llama_model_default_params()
        options.n_gpu_layers = hardware.gpu_layers if self.on_gpu else 0
        if not self.on_gpu:  # most weights are rearranged for the CPU, and a mapped file would hold them twice
            options.load_mode = llama.LLAMA_LOAD_MODE_NONE
        # The kernels for Intel's AMX crash. Our installer leaves them out, and in other builds this avoids them.
        options.use_extra_bufts = b"AMX_INT8 = 1" not in llama.llama_print_system_info()
        options.progress_callback = llama.llama_progress_callback(lambda done, data: not (stop and stop.is_set()))
        self.handle = llama.llama_model_load_from_file(os.fsencode(path), options)
        if not self.handle and stop and stop.is_set():
            raise Cancelled
        if not self.handle:
            raise ModelUnavailable(
                f"llama.cpp cannot load {path}. It is damaged, not a GGUF model, or too large"
                f"{' for the GPU (lower `gpu_layers`)' if self.on_gpu else ''}."
            )
        self.most_tokens: int = llama.llama_model_n_ctx_train(self.handle)
        self.can_rewind = not (llama.llama_model_is_recurrent(self.handle) or llama.llama_model_is_hybrid(self.handle))
        self.window: int = llama.llama_model_n_swa(self.handle)  # how far some layers look back, or 0 for all the way
        self.vocabulary = Vocabulary(self.handle)
        self._adapter: Any = None

    def adapt(self, data: bytes | None, apply: Callable[[Any], None]) -> None:
        """The old adapter is freed once `apply` has taken it out of use. The last goes with the model."""
        old, self._adapter = self._adapter, load_adapter(self.handle, data) if data else None
        apply(self._adapter)
        if old:
            llama.llama_adapter_lora_free(old)

    def close(self) -> None:
        self.vocabulary.close()
        llama.llama_model_free(self.handle)
