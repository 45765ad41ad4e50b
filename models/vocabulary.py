"""A loaded model's tokens. It only reads, so any thread may use it."""

import ctypes
from threading import Lock
from typing import Any

from models.errors import Cancelled, ModelError, ModelUnavailable
from models.native import llama
from models.reasoning import CLOSE, OPEN
from models.template import ChatTemplate


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._vocab = llama.llama_model_get_vocab(model)
        self.size: int = llama.llama_vocab_n_tokens(self._vocab)
        self._in_use = Lock()

    def close(self) -> None:
        """Call it before the model is freed, since other threads may go on counting tokens."""
        with self._in_use:
            self._vocab = None

    def chat_template(self) -> ChatTemplate:
        source = llama.llama_model_chat_template(self._model, None)
        if not source:
            raise ModelUnavailable("This GGUF file has no chat template. Choose an instruct or chat model.")
        bos = self._spelling(llama.llama_vocab_bos(self._vocab))
        eos = self._spelling(llama.llama_vocab_eos(self._vocab))
        text = source.decode()
        if llama.llama_vocab_get_add_bos(self._vocab) and "bos_token" not in text and bos not in text:
            text = "{{ bos_token }}" + text
        return ChatTemplate(text, bos, eos, self._control_tokens(), self.tokenize)

    def tokenize(self, text: str) -> list[int]:
        """Control tokens that `text` spells are taken as such: see `ChatTemplate` for users' text."""
        data = text.encode()
        tokens = (llama.llama_token * (len(data) + 8))()
        with self._in_use:
            if not self._vocab:
                raise Cancelled
            count = llama.llama_tokenize(self._vocab, data, len(data), tokens, len(tokens), False, True)
        return list(tokens[:count])

    def piece(self, token: int) -> bytes:
        """Returns a token's bytes, since one character can span several tokens. Control tokens have none."""
        if (spelling := self._spelling(token)) in (OPEN, CLOSE):  # some models count these among them
            return spelling.encode()
        buffer = ctypes.create_string_buffer(1024)
        length = llama.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, False)
        return buffer.raw[: max(length, 0)]

    def sampler_for(self, grammar: str) -> Any:
        """Returns a sampler that rules out every token that the GBNF `grammar` does not allow."""
        if not (sampler := llama.llama_sampler_init_grammar(self._vocab, grammar.encode(), b"root")):
            raise ModelError("llama.cpp refused a grammar. Report this.")
        return sampler

    def ends_turn(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self._vocab, token))

    def _spelling(self, token: int) -> str:
        return llama.llama_vocab_get_text(self._vocab, token).decode(errors="replace") if token >= 0 else ""

    def _control_tokens(self) -> list[str]:
        # Some models mark tags such as <tool_call>, and also runs of spaces, as user-defined.
        special = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_USER_DEFINED | llama.LLAMA_TOKEN_ATTR_UNKNOWN
        tokens = (token for token in range(self.size) if llama.llama_vocab_get_attr(self._vocab, token) & special)
        return [spelling for spelling in map(self._spelling, tokens) if spelling.strip(" \t\n▁")]
