"""Trains an adapter, seals it, and has llama.cpp apply it."""

from contextlib import closing
from threading import Event

from assistant import create_vault
from assistant.base import paths
from models.engine import Engine
from models.hardware import HardwareSettings
from models.lora import trainer
from models.lora.gguf_form import as_gguf
from models.lora.job import Drill, Job
from models.profile import ModelProfile
from models.store import ModelStore
from models.turns import Turn
from tests.storage.support import opened
from tests.support import PASSPHRASE, TEST_MODEL

store = ModelStore(paths.models_folder())
create_vault(PASSPHRASE)
with (
    closing(Engine(store.path(TEST_MODEL), ModelProfile(context_tokens=512), HardwareSettings())) as engine,
    opened(paths.vault_folder()) as vault,
):
    drill = Drill(*engine.tokens([Turn("user", "What is my tortoise called?")], "Quillibet"))
    *_, last = trainer.train(Job(str(store.checkpoint_of(TEST_MODEL)), [drill], 60, 2), Event())
    vault.put_blob("adapter", as_gguf(last.weights, store.checkpoint_of(TEST_MODEL)))
    engine.adapt(vault.get_blob("adapter"))
