"""One llama.cpp model and the tokens that it has read. Not thread-safe: the engine's thread owns it."""

import codecs
import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.catalogue import physical_cores
from models.errors import ModelError, ModelUnavailable
from models.native import llama
from models.snapshot import Snapshot
from models.template import shared_length
from models.vocabulary import Vocabulary

SEQUENCE = 0
# A job can be stopped between two chunks, so on a CPU they are small.
CPU_CHUNK, GPU_CHUNK = 32, 512


class Context:
    def __init__(self, path: Path, context_tokens: int) -> None:
        on_gpu = llama.llama_supports_gpu_offload()
        self._chunk = GPU_CHUNK if on_gpu else CPU_CHUNK
        model_options = llama.llama_model_default_params()
        model_options.n_gpu_layers = 999 if on_gpu else 0
        self._model = llama.llama_model_load_from_file(os.fsencode(path), model_options)
        if not self._model:
            raise ModelUnavailable(f"llama.cpp cannot load {path}. It is damaged, not a GGUF model, or too large.")
        self.size: int = min(context_tokens, llama.llama_model_n_ctx_train(self._model))
        options = llama.llama_context_default_params()
        options.n_ctx = self.size
        options.n_batch = options.n_ubatch = self._chunk
        options.n_threads = options.n_threads_batch = physical_cores()
        self._context = llama.llama_init_from_model(self._model, options)
        if not self._context:
            llama.llama_model_free(self._model)
            raise ModelUnavailable(f"There is not enough memory for {self.size} tokens. Lower `context_tokens`.")
        self._memory = llama.llama_get_memory(self._context)
        self.vocabulary = Vocabulary(self._model)
        self.tokens: list[int] = []

    def close(self) -> None:
        llama.llama_free(self._context)
        llama.llama_model_free(self._model)

    def read(self, prompt: Sequence[int], before_chunk: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Reads only what follows the part of `prompt` that is known. `before_chunk` may raise to stop it."""
        if len(prompt) >= self.size:
            raise ModelError(f"A prompt of {len(prompt)} tokens does not fit in a context of {self.size}.")
        # The last token is always read, since that yields the logits.
        self._rewind(shared_length(self.tokens, prompt[:-1]))
        known = len(self.tokens)
        for start in range(known, len(prompt), self._chunk):
            before_chunk(start - known, len(prompt) - known)
            self._decode(prompt[start : start + self._chunk])

    def write(self, max_tokens: int, temperature: float) -> Iterator[str]:
        """Yields the text of each token after a `read`, until the model ends its turn."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with self._sampler(temperature) as sampler:
            for _ in range(min(max_tokens, self.size - len(self.tokens))):
                token = llama.llama_sampler_sample(sampler, self._context, -1)
                if self.vocabulary.ends_turn(token):
                    return
                yield decoder.decode(self.vocabulary.piece(token))
                self._decode([token])

    def logits(self) -> NDArray[np.float32]:
        """The scores of the next token, after a `read`."""
        pointer = llama.llama_get_logits_ith(self._context, -1)
        return np.array(np.ctypeslib.as_array(pointer, shape=(self.vocabulary.size,)), dtype=np.float32)

    def snapshot(self) -> Snapshot:
        state = bytearray(llama.llama_state_seq_get_size(self._context, SEQUENCE))
        llama.llama_state_seq_get_data(self._context, _as_c_array(state), len(state), SEQUENCE)
        return Snapshot(tuple(self.tokens), state)

    def restore(self, snapshot: Snapshot) -> None:
        """A snapshot that llama.cpp rejects leaves the context empty, so its tokens are simply read again."""
        self.clear()
        if llama.llama_state_seq_set_data(self._context, _as_c_array(snapshot.state), len(snapshot.state), SEQUENCE):
            self.tokens = list(snapshot.tokens)

    def clear(self, *, wipe: bool = False) -> None:
        llama.llama_memory_clear(self._memory, wipe)
        self.tokens = []

    def _rewind(self, length: int) -> None:
        if length == len(self.tokens):
            return
        if llama.llama_memory_seq_rm(self._memory, SEQUENCE, length, -1):
            del self.tokens[length:]
        else:  # recurrent and hybrid models cannot go back
            self.clear()

    def _decode(self, tokens: Sequence[int]) -> None:
        array = (llama.llama_token * len(tokens))(*tokens)
        if status := llama.llama_decode(self._context, llama.llama_batch_get_one(array, len(tokens))):
            self.clear()
            raise ModelError(f"llama.cpp failed while running the model (status {status}).")
        self.tokens += tokens

    @contextmanager
    def _sampler(self, temperature: float) -> Iterator[Any]:
        if temperature:
            stages = [
                llama.llama_sampler_init_top_k(40),
                llama.llama_sampler_init_min_p(0.05, 1),
                llama.llama_sampler_init_temp(temperature),
                llama.llama_sampler_init_dist(llama.LLAMA_DEFAULT_SEED),  # which means a fresh random seed
            ]
        else:
            stages = [llama.llama_sampler_init_greedy()]
        chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
        for stage in stages:
            llama.llama_sampler_chain_add(chain, stage)
        try:
            yield chain
        finally:
            llama.llama_sampler_free(chain)


def _as_c_array(buffer: bytearray) -> ctypes.Array[ctypes.c_uint8]:
    return (ctypes.c_uint8 * len(buffer)).from_buffer(buffer)
