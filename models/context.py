"""The tokens that a model has read, and its state after them. Not thread-safe: the engine's thread owns it."""

import codecs
import ctypes
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import Cancelled, ModelError, ModelUnavailable
from models.native import llama
from models.profile import ModelProfile
from models.sampling import sampler
from models.snapshot import Snapshot
from models.template import shared_length
from models.weights import Weights

SEQUENCE = 0
ABORTED = 2
# A job that is stopped loses the chunk in hand, so on a CPU they are small. Fewer than 16 tokens cost more each.
CPU_CHUNK, INTERRUPTIBLE_CPU_CHUNK, GPU_CHUNK = 32, 16, 512
MOST_READ_AFRESH = 128
MOST_CHECKPOINTS = 4


class Context:
    def __init__(self, weights: Weights, size: int) -> None:
        self.size = min(size, weights.most_tokens)
        self.vocabulary = weights.vocabulary
        self.tokens: list[int] = []
        self._moved = range(0)  # the tokens that keep a trace of what was cut
        self._checkpoints: list[Snapshot] = []  # of a model that cannot rewind, the last used last
        self._weights = weights
        self._chunk = GPU_CHUNK if weights.on_gpu else CPU_CHUNK
        options = llama.llama_context_default_params()
        options.n_ctx = self.size
        options.n_batch = options.n_ubatch = self._chunk
        options.n_threads = options.n_threads_batch = weights.threads
        if not weights.on_gpu:  # on a CPU it halves the writing speed of a long conversation
            options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        self._context = llama.llama_init_from_model(weights.handle, options)
        if not self._context:
            raise ModelUnavailable(f"There is not enough memory for {self.size} tokens. Lower `context_tokens`.")
        self._memory = llama.llama_get_memory(self._context)
        self._can_cut = weights.can_rewind and not weights.window and llama.llama_memory_can_shift(self._memory)

    def close(self) -> None:
        self.clear(wipe=True)
        llama.llama_free(self._context)

    def adapt(self, adapter: Any) -> None:
        """What it has read was read by another model, and goes."""
        self.clear(wipe=True)
        adapters = (llama.llama_adapter_lora_p_ctypes * 1)(adapter)
        llama.llama_set_adapters_lora(self._context, adapters, int(bool(adapter)), (ctypes.c_float * 1)(1.0))

    @contextmanager
    def interruptible(self, stop: Event) -> Iterator[None]:
        """Within it, `stop` ends even a chunk at once. Asking takes the GIL, so it is not for work that is awaited."""
        # A recurrent state that is left half-updated cannot be mended.
        callback = llama.ggml_abort_callback(lambda data: self._weights.can_rewind and stop.is_set())
        usual_chunk = self._chunk
        llama.llama_set_abort_callback(self._context, callback, None)
        self._chunk = usual_chunk if self._weights.on_gpu else INTERRUPTIBLE_CPU_CHUNK
        try:
            yield
        finally:
            self._chunk = usual_chunk
            llama.llama_set_abort_callback(self._context, llama.ggml_abort_callback(), None)

    def knows(self, prompt: Sequence[int]) -> bool:
        return shared_length(self.tokens, prompt) == len(prompt)

    def read(
        self,
        prompt: Sequence[int],
        before_chunk: Callable[[int, int], None] = lambda done, total: None,
        checkpoint_at: int = 0,
    ) -> None:
        """Reads only what follows the part of `prompt` that is known. `before_chunk` may raise to stop the reading.

        The state after `checkpoint_at` tokens is copied, for a model that cannot rewind to go back to.
        """
        if len(prompt) >= self.size:
            raise ModelError(f"A prompt of {len(prompt)} tokens does not fit in a context of {self.size}.")
        # Another conversation that merely opens in the same words must not inherit their trace.
        if shared_length(self.tokens, prompt) in self._moved[:MOST_READ_AFRESH]:
            self._rewind(self._moved.start)
        # The last token is always read, since that yields the logits.
        self._rewind(shared_length(self.tokens, prompt[:-1]))
        self._resume_from_checkpoint(prompt[:-1])
        known = len(self.tokens)
        for end in sorted({checkpoint_at, len(prompt)}):
            for start in range(len(self.tokens), end, self._chunk):
                before_chunk(start - known, len(prompt) - known)
                self._decode(prompt[start : min(start + self._chunk, end)])
            if 0 < checkpoint_at == len(self.tokens):
                self._keep_checkpoint()

    def cut(self, before: Sequence[int], after: Sequence[int]) -> None:
        """Takes out what `after` lacks, and moves the rest up instead of reading it again.

        The rest was read with the missing parts in view, and keeps a trace of them: this is no way to forget.
        """
        if not self._can_cut:
            return
        self._rewind(shared_length(self.tokens, before))
        edits = SequenceMatcher(None, self.tokens, after, autojunk=False).get_opcodes()
        usable = itertools.takewhile(lambda edit: edit[0] in ("equal", "delete"), edits)
        gaps = [(start, end) for kind, start, end, *_ in usable if kind == "delete"]
        for start, end in reversed(gaps):
            llama.llama_memory_seq_rm(self._memory, SEQUENCE, start, end)
            llama.llama_memory_seq_add(self._memory, SEQUENCE, end, -1, start - end)
            del self.tokens[start:end]
        if gaps and self.tokens:  # llama.cpp puts off the move until its next run, which must not be an interrupted one
            first, self._moved = min([gaps[0][0], *self._moved[:1]]), range(0)
            self.read(self.tokens[: self.size - 1])
            self._moved = range(first, len(self.tokens))

    def write(self, max_tokens: int, profile: ModelProfile | None = None, grammar: str | None = None) -> Iterator[str]:
        """Yields the text of each token after a `read`, until the model ends its turn. No profile means greedy."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        with sampler(self._context, self.vocabulary, profile, grammar) as next_token:
            for _ in range(min(max_tokens, self.size - len(self.tokens))):
                token = next_token()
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
        self.tokens, self._moved = [], range(0)
        if wipe:
            self._checkpoints.clear()

    def _rewind(self, length: int) -> None:
        if length == len(self.tokens):
            return
        if self._has_window_at(length) and llama.llama_memory_seq_rm(self._memory, SEQUENCE, length, -1):
            del self.tokens[length:]
            self._moved = range(self._moved.start, min(self._moved.stop, length))
        else:  # recurrent and hybrid models cannot go back
            self.clear()

    def _has_window_at(self, length: int) -> bool:
        """Whether a sliding window can move back to `length`. A snapshot lacks the cells that had left the window."""
        window = self._weights.window
        return not window or llama.llama_memory_seq_pos_min(self._memory, SEQUENCE) <= max(length - window, 0)

    def _keep_checkpoint(self) -> None:
        if all(list(checkpoint.tokens) != self.tokens for checkpoint in self._checkpoints):
            self._checkpoints = [*self._checkpoints, self.snapshot()][-MOST_CHECKPOINTS:]

    def _resume_from_checkpoint(self, prompt: Sequence[int]) -> None:
        """Restores the longest checkpoint that starts `prompt`, if that has read more of the prompt than this."""
        fitting = (one for one in self._checkpoints if shared_length(one.tokens, prompt) == len(one.tokens))
        if (best := max(fitting, key=lambda one: len(one.tokens), default=None)) and len(best.tokens) > len(
            self.tokens
        ):
            self.restore(best)
            self._checkpoints.sort(key=lambda one: one is best)

    def _decode(self, tokens: Sequence[int]) -> None:
        array = (llama.llama_token * len(tokens))(*tokens)
        status = llama.llama_decode(self._context, llama.llama_batch_get_one(array, len(tokens)))
        if status == ABORTED:
            llama.llama_memory_seq_rm(self._memory, SEQUENCE, len(self.tokens), -1)
            raise Cancelled
        if status:
            self.clear()
            raise ModelError(f"llama.cpp failed while running the model (status {status}).")
        self.tokens += tokens


def _as_c_array(buffer: bytearray) -> ctypes.Array[ctypes.c_uint8]:
    return (ctypes.c_uint8 * len(buffer)).from_buffer(buffer)
