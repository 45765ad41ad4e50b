from models.errors import ModelError
from storage.errors import VaultError


class InputError(Exception):
    """Something that the user gave cannot be used. The message says what, and what to do."""


# Failures whose message is meant for the user. Anything else is a bug.
EXPECTED_ERRORS = (InputError, ModelError, VaultError, OSError)
