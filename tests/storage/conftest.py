import pytest

from storage.founding import create_vault
from tests.support import PASSPHRASE


@pytest.fixture
def folder(home):
    create_vault(home / "vault", PASSPHRASE)
    return home / "vault"
