"""Runs a real llama-server on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

import pytest


@contextmanager
def llama_server(model, *options):
    """Yields the server's URL once the model has loaded."""
    if not (program := shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))):
        pytest.skip("llama-server is not on the PATH, and LLAMA_SERVER does not name it")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port), "--threads", "1", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not _is_ready(port):
                assert process.poll() is None, "llama-server ended"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_ready(port):
    with closing(HTTPConnection("127.0.0.1", port)) as connection, suppress(OSError):
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
