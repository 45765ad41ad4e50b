"""Makes calls on the process that listens on a channel."""

import hmac
import secrets
import socket
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import IO, Any

import msgspec
from msgspec import Raw

from assistant.base.errors import HolderDied, InputError, NobodyListens, ServiceError
from assistant.service import wire
from assistant.service.address import Channel, address_of
from assistant.service.wire import Challenge, Credentials, Reply, Request, Welcome

GREETING_SECONDS = 30


@dataclass(frozen=True)
class Caller:
    """A channel, and the credentials with which to call on it."""

    channel: Channel
    proof: bytes = b""
    front_end: str = ""

    def call(self, method: str, *arguments: Any, **named: Any) -> Any:
        with closing(self.stream(method, arguments, named)) as results:
            return next(results)

    def stream(self, method: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> Generator[Any, None, None]:
        """Makes a call, and yields its results.

        Closing the generator hangs up, which ends the work. NobodyListens means that the call was never made.
        """
        request = _request(method, arguments, named)
        with self._admitted() as (connection, stream):
            try:
                connection.sendall(request)
                while (reply := _checked(wire.receive(stream, Reply))).result:
                    yield wire.unpack(reply.result)
                    if reply.last:
                        break
            except OSError as error:
                raise HolderDied from error

    def is_answered(self) -> bool:
        """Whether a process listens on the channel, and admits this caller."""
        try:
            with self._admitted():
                return True
        except NobodyListens:
            return False

    @contextmanager
    def _admitted(self) -> Generator[tuple[socket.socket, IO[bytes]], None, None]:
        if not (address := address_of(self.channel)):
            raise NobodyListens
        with ExitStack() as stack:
            try:
                connection = stack.enter_context(address.connect(GREETING_SECONDS))
                stream = stack.enter_context(connection.makefile("rb"))
                connection.sendall(wire.line_of(Challenge(nonce := secrets.token_bytes(32))))
                _verify(stream, wire.signature(address.token, nonce))
                connection.sendall(wire.line_of(Credentials(address.token, self.proof, self.front_end)))
                _checked(wire.receive(stream, Reply, wire.LONGEST_GREETING))
            except TimeoutError as error:
                raise ServiceError("The Dormouse that is running does not answer. Is it suspended?") from error
            except OSError as error:
                raise NobodyListens from error
            connection.settimeout(None)
            yield connection, stream


def _verify(stream: IO[bytes], expected: bytes) -> None:
    try:
        welcome = wire.receive(stream, Welcome, wire.LONGEST_GREETING)
    except ServiceError as error:
        raise NobodyListens from error
    if not hmac.compare_digest(welcome.signature, expected):
        raise NobodyListens
    if welcome.protocol != wire.PROTOCOL:
        raise ServiceError("The Dormouse that is running is of another version. Restart it.")


def _request(method: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> bytes:
    def raw(value: Any) -> Raw:
        return Raw(msgspec.json.encode(value))

    try:
        line = wire.line_of(Request(method, list(map(raw, arguments)), {key: raw(one) for key, one in named.items()}))
    except UnicodeEncodeError as error:
        raise InputError("The text is not valid UTF-8.") from error
    if len(line) > wire.LONGEST_REQUEST:
        raise InputError(wire.TOO_LONG)
    return line


def _checked(reply: Reply) -> Reply:
    if reply.error:
        raise wire.unpack_error(*reply.error)
    return reply
