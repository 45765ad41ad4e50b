"""An OpenAI-compatible server on loopback, which plays a script. It shows the failures that a real one rarely has."""

import json
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


def streams(*deltas, finish="stop"):
    """A reply in pieces, each a text or a delta. Without `finish`, the connection just ends."""

    def play(handler):
        handler.start(200, {"Content-Type": "text/event-stream"})
        choices = [{"delta": {"content": delta} if isinstance(delta, str) else delta} for delta in deltas]
        for choice in [*choices, *([{"delta": {}, "finish_reason": finish}] if finish else [])]:
            handler.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

    return play


def refuses(status, message="", **headers):
    def play(handler):
        handler.start(status, {"Content-Type": "application/json", **headers})
        handler.wfile.write(json.dumps({"error": {"message": message}}).encode())

    return play


def hangs(handler):
    handler.server.asked.set()
    handler.rfile.read(1)  # which returns once the client has gone
    handler.server.hung_up.set()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.headers.append(self.headers)
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        (self.server.script.popleft() if self.server.script else streams("Noted."))(self)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *details):
        pass


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.headers = deque(), [], []
        self.asked, self.hung_up = Event(), Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.model = f"scripted@{self.url}"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def received(self):
        """All the text that it was ever sent."""
        return "\n".join(message["content"] for request in self.requests for message in request["messages"])

    def close(self):
        self.shutdown()
        self.server_close()
