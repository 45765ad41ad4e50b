import pytest

from storage.vault import Vault
from tests.support import PASSPHRASE


@pytest.fixture
def folder(home):
    Vault.create(home / "vault", PASSPHRASE)
    return home / "vault"
