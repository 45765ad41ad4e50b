"""The errors whose messages are meant for the user."""

from models.errors import ModelError
from storage.errors import VaultError

NOT_UTF8 = "it is not UTF-8 text. Save it as UTF-8"


class InputError(Exception):
    """Something that the user gave cannot be used. The message says what, and what to do."""


class UnknownToken(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This token is unknown, or was revoked. The user can make one with `dormouse clients add NAME`."
        )


class ToolServerError(InputError):
    """A server that offers tools has failed."""


class ServiceError(Exception):
    """A call on another process has failed."""


class NobodyListens(ServiceError):
    def __init__(self) -> None:
        super().__init__("No other Dormouse is running.")


class HolderDied(ServiceError):
    """The process that held the vault stopped during a call."""

    def __init__(self) -> None:
        super().__init__(
            "The Dormouse that held the vault stopped in mid-task. All that it had saved is safe. Try again."
        )


class SignedOut(ServiceError):
    """This front end may not go on until the user unlocks the vault again."""

    def __init__(self, message: str = "The vault's passphrase has changed. Start again, with the new one.") -> None:
        super().__init__(message)


class Locked(SignedOut):
    def __init__(self) -> None:
        super().__init__("`dormouse lock` has locked the vault. All that was saved is safe. Start again to unlock it.")


# Failures whose message is meant for the user. Anything else is a bug.
EXPECTED_ERRORS = (InputError, ServiceError, ModelError, VaultError, OSError)
