"""Stores adapters in the vault. Each is a large object that names its sources, and so goes when any is forgotten."""

from collections.abc import Collection

import msgspec
from msgspec import Struct

from assistant.base.clock import now
from assistant.base.errors import InputError
from assistant.inference.runtime import Runtime
from assistant.memory.store import Memory
from assistant.training.gate import Figures
from storage.records import Time

KEPT = 5
CARD, CHOICE = "card of adapter", "adapter in use"


class Adapter(Struct, frozen=True):
    """The description of a trained adapter, without its weights."""

    number: int
    model: str
    at: Time
    examples: int
    figures: Figures
    in_use: bool = False


class _Choice(Struct, frozen=True):
    last_number: int = 0
    by_model: dict[str, int] = {}


class AdapterStore:
    """The vault's adapters, and the choice of which adapter `model` uses."""

    def __init__(self, memory: Memory, model: str) -> None:
        self._memory = memory
        self._model = model

    def listed(self) -> list[Adapter]:
        """Lists the adapters of all models, oldest first."""
        with self._memory.vault() as vault:
            cards = [self._memory.blob_if_intact(name) for name in vault.blobs if name.startswith(CARD)]
            chosen = self._choice().by_model.get(self._model)
        adapters = [msgspec.json.decode(card, type=Adapter) for card in cards if card]
        adapters.sort(key=lambda one: one.number)
        return [msgspec.structs.replace(adapter, in_use=adapter.number == chosen) for adapter in adapters]

    def in_use(self) -> bytes | None:
        """Returns the weights of the adapter in use, if there is such an adapter."""
        with self._memory.snapshot():
            return self._memory.blob_if_intact(f"adapter {self._choice().by_model.get(self._model)}")

    def apply_to(self, runtime: Runtime) -> None:
        runtime.adapt(adapter := self.in_use())
        if adapter and adapter != self.in_use():  # the adapter was forgotten while it loaded
            self.apply_to(runtime)

    def sources(self) -> set[str]:
        """Returns the ids of the records on which any stored adapter was trained."""
        with self._memory.vault() as vault:
            return {id_ for name, blob in vault.blobs.items() if name.startswith(CARD) for id_ in blob.sources}

    def add(self, data: bytes, sources: Collection[str], examples: int, figures: Figures) -> Adapter:
        """Stores an adapter, puts it to use, and drops all but the newest `KEPT` adapters."""
        with self._memory.vault() as vault:
            number = max([self._choice().last_number, *(one.number for one in self.listed())]) + 1
            adapter = Adapter(number, self._model, now(), examples, figures)
            vault.put_blob(f"adapter {number}", data, sources)
            vault.put_blob(f"{CARD} {number}", msgspec.json.encode(adapter), sources)
            self.use(number)
            old = [one.number for one in self.listed()[:-KEPT]]
            vault.drop_blobs([f"{name} {number}" for number in old for name in ("adapter", CARD)])
        return adapter

    def use(self, number: int | None) -> None:
        with self._memory.vault() as vault:
            choice, models = self._choice(), {adapter.number: adapter.model for adapter in self.listed()}
            if number is not None and number not in models:
                raise InputError(f"There is no adapter {number}. `dormouse adapters` lists them.")
            if number is not None and models[number] != self._model:
                raise InputError(f"Adapter {number} was trained for {models[number]}, and fits no other model.")
            changed = _Choice(max(choice.last_number, number or 0), choice.by_model | {self._model: number or 0})
            vault.put_blob(CHOICE, msgspec.json.encode(changed))

    def _choice(self) -> _Choice:
        return msgspec.json.decode(self._memory.blob_if_intact(CHOICE) or b"{}", type=_Choice)
