"""Implements a part of the assistant's interface by passing each call on."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from assistant.service.methods import METHODS, PARTS

T = TypeVar("T")


def remote(interface: Callable[..., T], call: Callable[..., Any]) -> T:
    """Returns an instance of `interface` whose every method is `call`, with the method's full name put first."""
    [(part, base)] = ((name, kind) for name, kind in PARTS.items() if kind is interface)
    methods = {name: partial(call, f"{part}.{name}") for name in vars(base) if f"{part}.{name}" in METHODS}
    implementation: Callable[[], T] = type(
        f"Remote{base.__name__}", (base,), {n: staticmethod(m) for n, m in methods.items()}
    )
    return implementation()
