"""The protocol between two processes: one line of JSON at a time, and one call on each connection."""

import hmac
from importlib import import_module
from typing import IO, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from assistant.base.crashes import note_crash
from assistant.base.errors import EXPECTED_ERRORS, ServiceError
from assistant.service.folder_access import with_folder_access_advice

T = TypeVar("T")
PROTOCOL = 5
LONGEST_GREETING, LONGEST_REQUEST = 4096, 64 * 2**20
TOO_LONG = f"The request is larger than the limit of {LONGEST_REQUEST:,} bytes."
_OWN_PACKAGES = ("assistant", "models", "storage")


class Challenge(Struct):
    """The caller's first line: a nonce for the listener to sign with the token."""

    nonce: bytes


class Welcome(Struct):
    """The listener's proof that it knows the token.

    The proof comes before the caller tells anything, since another process could have taken the port.
    """

    protocol: int
    signature: bytes


class Credentials(Struct):
    token: bytes
    proof: bytes = b""  # shows that the caller can open the vault
    front_end: str = ""


class Request(Struct):
    method: str
    arguments: list[Raw] = []
    named: dict[str, Raw] = {}


class Packed(Struct, omit_defaults=True):
    """A value with the name of its type, so that a client imports only the types that it is sent."""

    type: str = ""
    value: Raw = Raw(b"null")
    items: "list[Packed] | None" = None


class Reply(Struct, omit_defaults=True):
    """A result or an error. A stream sends a reply for each of its events, and then a reply that is `last`."""

    result: Packed | None = None
    error: tuple[str, str] | None = None  # the error's type and message
    last: bool = True


def signature(token: bytes, nonce: bytes) -> bytes:
    return hmac.digest(token, nonce, "sha256")


def line_of(value: Struct) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def receive(stream: IO[bytes], kind: type[T], limit: int = -1) -> T:
    line = stream.readline(limit)
    if not line.endswith(b"\n"):
        raise ServiceError(TOO_LONG) if len(line) == limit else ConnectionResetError()
    try:
        return msgspec.json.decode(line, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ServiceError(f"That is not what a {kind.__name__.lower()} looks like.") from error


def pack(value: Any) -> Packed:
    if isinstance(value, list | tuple):
        return Packed("tuple" if isinstance(value, tuple) else "list", items=list(map(pack, value)))
    name = _name_of(type(value)) if isinstance(value, Struct) else "bytes" if isinstance(value, bytes) else ""
    return Packed(name, Raw(msgspec.json.encode(value)))


def unpack(packed: Packed) -> Any:
    if packed.items is not None:
        return (tuple if packed.type == "tuple" else list)(map(unpack, packed.items))
    kind = {"": Any, "bytes": bytes}.get(packed.type) or _class_called(packed.type, Struct)
    return msgspec.json.decode(packed.value, type=kind)


def pack_error(error: Exception) -> tuple[str, str]:
    if isinstance(error, OSError):
        message = ": ".join(map(str, filter(None, [error.strerror or error, error.filename])))
        return _name_of(ServiceError), with_folder_access_advice(message)
    if isinstance(error, EXPECTED_ERRORS):
        return _name_of(type(error)), with_folder_access_advice(str(error).encode(errors="replace").decode())
    # The error's message could quote a memory.
    return _name_of(ServiceError), f"The Dormouse that holds the vault has a bug ({note_crash(error).error})."


def unpack_error(name: str, message: str) -> Exception:
    kind = _class_called(name, Exception)
    return kind.__new__(kind, message)  # skips `__init__`, which would word the message again


def _name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__name__}"


def _class_called(name: str, base: type[T]) -> type[T]:
    module, _, own = name.partition(":")
    kind = getattr(import_module(module), own, None) if module.partition(".")[0] in _OWN_PACKAGES else None
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise ServiceError("The Dormouse that is running is of another version. Restart it.")
    return kind
