"""Chooses each next token, in llama.cpp."""

import ctypes
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from models.native import llama
from models.profile import ModelProfile
from models.vocabulary import Vocabulary

PENALISED_TOKENS = 256
LEAST_SHARE_OF_THE_LIKELIEST = 0.05


@contextmanager
def sampler(
    context: Any, vocabulary: Vocabulary, profile: ModelProfile | None, grammar: str | None
) -> Iterator[Callable[[], int]]:
    """Gives a function that picks the next token: by the profile's settings or, without a profile, the likeliest."""
    stages = [vocabulary.sampler_for(grammar)] if grammar else []
    if profile and profile.temperature:
        stages += [
            llama.llama_sampler_init_top_k(profile.top_k),
            llama.llama_sampler_init_penalties(
                vocabulary.size, PENALISED_TOKENS, 1.0, profile.frequency_penalty, profile.presence_penalty
            ),
            llama.llama_sampler_init_top_p(profile.top_p, 1),
            llama.llama_sampler_init_min_p(LEAST_SHARE_OF_THE_LIKELIEST, 1),
            llama.llama_sampler_init_temp(profile.temperature),
            llama.llama_sampler_init_dist(llama.LLAMA_DEFAULT_SEED),  # which means a fresh random seed
        ]
    else:
        stages += [llama.llama_sampler_init_greedy()]
    chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
    for stage in stages:
        llama.llama_sampler_chain_add(chain, stage)

    def next_token() -> int:
        # Checking the whole vocabulary against a grammar is slow, and the likeliest token is mostly allowed.
        if grammar and not profile and _allows(stages[0], token := _likeliest(context, vocabulary)):
            llama.llama_sampler_accept(chain, token)
            return token
        return int(llama.llama_sampler_sample(chain, context, -1))

    try:
        yield next_token
    finally:
        llama.llama_sampler_free(chain)


def _likeliest(context: Any, vocabulary: Vocabulary) -> int:
    return int(np.ctypeslib.as_array(llama.llama_get_logits_ith(context, -1), shape=(vocabulary.size,)).argmax())


def _allows(grammar: Any, token: int) -> bool:
    candidate = llama.llama_token_data(token, 0.0, 0.0)
    candidates = llama.llama_token_data_array(data=ctypes.pointer(candidate), size=1, selected=-1, sorted=False)
    llama.llama_sampler_apply(grammar, ctypes.byref(candidates))
    return math.isfinite(candidate.logit)
