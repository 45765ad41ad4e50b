"""Publishes where a process listens, in a file that only this user can read, with a token that is new each time."""

import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from assistant.base import paths
from storage import files

Channel = Literal["vault", "service"]
LOOPBACK = "127.0.0.1"
HAS_UNIX_SOCKETS = hasattr(socket, "AF_UNIX")
BACKLOG = 128


class Address(Struct, frozen=True):
    token: bytes
    path: str = ""
    port: int = 0

    def connect(self, seconds: float) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX if self.path else socket.AF_INET)
        try:
            connection.settimeout(seconds)
            if not self.path:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            connection.connect(self.path or (LOOPBACK, self.port))
        except OSError:
            connection.close()
            raise
        return connection


def address_of(channel: Channel) -> Address | None:
    """Returns the address published for a channel, or None if there is no readable address."""
    try:
        return msgspec.json.decode(_file_of(channel).read_bytes(), type=Address)
    except (OSError, msgspec.DecodeError):
        return None


@contextmanager
def listening(channel: Channel) -> Iterator[tuple[socket.socket, Address]]:
    """Listens on a channel, and publishes the address meanwhile. The caller must hold the channel's lock."""
    file, token = _file_of(channel), secrets.token_bytes(32)
    files.make_folder(file.parent)
    file.parent.chmod(0o700)
    with ExitStack() as stack:
        listener = stack.enter_context(socket.socket(socket.AF_UNIX if HAS_UNIX_SOCKETS else socket.AF_INET))
        if HAS_UNIX_SOCKETS:
            address = Address(token, path=_bind(listener, file.with_suffix(".sock"), stack))
        else:
            listener.bind((LOOPBACK, 0))
            address = Address(token, port=listener.getsockname()[1])
        listener.listen(BACKLOG)
        stack.callback(_remove, file)
        files.write(file, [msgspec.json.encode(address)])
        yield listener, address


def _bind(listener: socket.socket, path: Path, stack: ExitStack) -> str:
    try:
        path.unlink(missing_ok=True)
        listener.bind(str(path).encode())
    except (OSError, UnicodeEncodeError):  # the path has over 100 bytes, or its file system has no sockets
        path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dormouse-")), path.name)
        listener.bind(str(path))
    stack.callback(_remove, path)
    path.chmod(0o600)
    return str(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _file_of(channel: Channel) -> Path:
    return paths.run_folder() / f"{channel}.json"
