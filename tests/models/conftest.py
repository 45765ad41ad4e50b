import pytest

from tests.real_models import one_worker_at_a_time
from tests.support import TEST_MODEL


@pytest.fixture(scope="session")
def checkpoint(store):
    with one_worker_at_a_time(store):
        list(store.fetch_checkpoint(TEST_MODEL))
    return store.checkpoint_of(TEST_MODEL)
