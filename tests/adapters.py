import torch

from models.lora import worker
from models.lora.gguf_form import as_gguf
from tests.real_models import one_worker_at_a_time
from tests.support import TEST_MODEL


def checkpoint_in(store):
    with one_worker_at_a_time(store):
        list(store.fetch_checkpoint(TEST_MODEL))
    return store.checkpoint_of(TEST_MODEL)


def random_adapter(store, spread, projections=worker.PROJECTIONS):
    """As peft's model, and as a GGUF."""
    torch.manual_seed(0)
    model = worker.with_adapter(str(checkpoint_in(store)), None, "cpu", torch.float32)
    for name, parameter in model.named_parameters():
        if "lora_B" in name and any(projection in name for projection in projections):
            torch.nn.init.normal_(parameter, std=spread)
    return model.eval(), as_gguf(worker.weights_of(model), checkpoint_in(store))
