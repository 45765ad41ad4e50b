"""The machine, and how much of it the chat model may use."""

from typing import Annotated

import psutil
from msgspec import Meta, Struct


class HardwareSettings(Struct, frozen=True, forbid_unknown_fields=True):
    threads: Annotated[int, Meta(ge=1, le=512)] | None = None
    gpu_layers: Annotated[int, Meta(ge=0, le=9999)] = 999


class Build(Struct, frozen=True):
    """What llama.cpp was compiled for."""

    features: list[str]
    gpu: bool

    @property
    def uses_vector_instructions(self) -> bool:
        return not {"AVX2", "NEON", "VSX", "RISCV_V"}.isdisjoint(self.features)


def physical_cores() -> int:
    """The physical cores that this process may use."""
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    affinity = getattr(psutil.Process(), "cpu_affinity", None)  # macOS has none
    return min(cores, len(affinity())) if affinity else cores


def cpu_has_vector_instructions() -> bool:
    import numpy

    simd = numpy.show_config(mode="dicts")["SIMD Extensions"]
    return not {"AVX2", "X86_V3", "NEON", "VSX"}.isdisjoint([*simd["baseline"], *simd.get("found", ())])


def llama_build() -> Build:
    from models.native import llama

    settings = (part.split() for part in llama.llama_print_system_info().decode().split("|"))
    return Build([words[-3] for words in settings if words[-2:] == ["=", "1"]], llama.llama_supports_gpu_offload())
