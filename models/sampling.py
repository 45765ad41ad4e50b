"""Chooses each next token, in llama.cpp."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from models.native import llama
from models.profile import ModelProfile
from models.vocabulary import Vocabulary

PENALISED_TOKENS = 256
LEAST_SHARE_OF_THE_LIKELIEST = 0.05


@contextmanager
def sampler(vocabulary: Vocabulary, profile: ModelProfile | None, grammar: str | None) -> Iterator[Any]:
    """Makes a sampler with the profile's settings or, without a profile, one that takes the likeliest token."""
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
    try:
        yield chain
    finally:
        llama.llama_sampler_free(chain)
