"""Answers calls, each on a thread of its own."""

import hmac
import inspect
import selectors
import socket
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from threading import Condition, Thread
from typing import IO, Any, get_type_hints

import msgspec

from assistant.base.errors import ServiceError
from assistant.service import wire
from assistant.service.address import Channel, listening
from assistant.service.wire import Challenge, Credentials, Reply, Request, Welcome

MOST_CONNECTIONS = 128
GREETING_SECONDS = 10
# A client that reads nothing for so long, having been suspended, say, must not hold up the others' turns.
STALLED_SECONDS = 60

Resolver = Callable[[str], Callable[..., Any]]


class Presence:
    """A call's result that keeps the connection open, so that the server learns when the client is gone."""

    def __init__(self, on_leaving: Callable[[], None]) -> None:
        self.on_leaving = on_leaving


class Server:
    def __init__(self, channel: Channel, admit: Callable[[Credentials], Resolver]) -> None:
        """Starts listening. `admit` raises to refuse a client, or returns a lookup of the methods it may call."""
        self._admit = admit
        self._changed = Condition()
        self._connections: dict[socket.socket, bool] = {}  # whether each has a call in hand
        self._resources = ExitStack()
        self._listener, self._address = self._resources.enter_context(listening(channel))
        self._stopper, self._stop_signal = map(self._resources.enter_context, socket.socketpair())
        self._acceptor = Thread(target=self._accept, name=f"{channel} listener", daemon=True)
        self._acceptor.start()

    def close(self, patience: float | None) -> None:
        """Stops listening, gives the calls in hand `patience` seconds to finish (None: no limit), and hangs up."""
        self._stopper.close()
        self._acceptor.join()
        self._resources.close()
        with self._changed:
            try:
                self._changed.wait_for(lambda: not any(self._connections.values()), patience)
            finally:
                for connection in self._connections:
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            selector.register(self._stop_signal, selectors.EVENT_READ)
            while all(key.fileobj is self._listener for key, _ in selector.select()):
                with suppress(OSError), self._changed:
                    connection, _ = self._listener.accept()
                    if len(self._connections) < MOST_CONNECTIONS:
                        self._connections[connection] = True
                        Thread(target=self._serve, args=[connection], daemon=True).start()
                    else:
                        connection.close()

    def _serve(self, connection: socket.socket) -> None:
        try:
            with suppress(OSError), connection.makefile("rb") as stream:
                connection.settimeout(GREETING_SECONDS)
                with closing(self._replies(connection, stream)) as replies:
                    for reply in replies:
                        connection.sendall(reply)
        finally:
            with self._changed:
                del self._connections[connection]
                connection.close()
                self._changed.notify_all()

    def _replies(self, connection: socket.socket, stream: IO[bytes]) -> Generator[bytes, None, None]:
        try:
            challenge = wire.receive(stream, Challenge, wire.LONGEST_GREETING)
            yield wire.line_of(Welcome(wire.PROTOCOL, wire.signature(self._address.token, challenge.nonce)))
            credentials = wire.receive(stream, Credentials, wire.LONGEST_GREETING)
            if not hmac.compare_digest(credentials.token, self._address.token):
                raise ServiceError("That is not this listener's token.")
            resolve = self._admit(credentials)
            yield wire.line_of(Reply())
            connection.settimeout(STALLED_SECONDS)
            request = wire.receive(stream, Request, wire.LONGEST_REQUEST + 1)
            result = _invoke(resolve(request.method), request)
            if isinstance(result, Presence):
                yield from self._wait_for_leaving(connection, result)
            elif isinstance(result, Generator):
                with closing(result):
                    yield from (wire.line_of(Reply(wire.pack(event), last=False)) for event in result)
                yield wire.line_of(Reply())
            else:
                yield wire.line_of(Reply(wire.pack(result)))
        except Exception as error:  # noqa: BLE001 (the client raises the error)
            yield wire.line_of(Reply(error=wire.pack_error(error)))

    def _wait_for_leaving(self, connection: socket.socket, presence: Presence) -> Iterator[bytes]:
        try:
            yield wire.line_of(Reply(wire.pack(None), last=False))
            with self._changed:
                self._connections[connection] = False
                self._changed.notify_all()
            connection.settimeout(None)
            connection.recv(1)
        finally:
            presence.on_leaving()


def _invoke(method: Callable[..., Any], request: Request) -> Any:
    """Calls `method` with the request's arguments, each checked against the method's own annotation."""
    hints = get_type_hints(method)
    try:
        given = inspect.signature(method).bind(*request.arguments, **request.named).arguments
        typed = {name: msgspec.json.decode(value, type=hints[name]) for name, value in given.items()}
    except (TypeError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ServiceError(f"Those are not the arguments of {request.method}.") from error
    return method(**typed)
