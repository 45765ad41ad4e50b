"""Runs the OpenAI-compatible routes on uvicorn, on a thread of the service."""

import socket
from threading import Thread

import uvicorn

from assistant.base.errors import InputError
from assistant.service.http_api import application

HOST = "127.0.0.1"
LAST_CALLS_SECONDS = 2


class HttpServer:
    def __init__(self, port: int) -> None:
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f"Port {port} cannot be used: {error.strerror}. Choose another.") from error
        self.url = f"http://{HOST}:{listener.getsockname()[1]}/v1"
        # Its log would quote errors, which can hold memories.
        config = uvicorn.Config(
            application(),
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=LAST_CALLS_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = Thread(target=self._server.run, args=[[listener]], name="http", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(2 * LAST_CALLS_SECONDS)
