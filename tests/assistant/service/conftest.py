from contextlib import ExitStack

import pytest

from assistant import Opening, load_settings
from tests.support import PASSPHRASE


@pytest.fixture
def told():
    return []


@pytest.fixture
def start(vault, engine, told):
    """Another front end. The first holds the vault, and the others attach to it."""
    with ExitStack() as stack:
        yield lambda secret=PASSPHRASE, **options: stack.enter_context(
            Opening(load_settings(), told.append, **options).unlock(secret)
        )
