"""A model hub on the loopback address."""

import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}  # by repository and name
        self.starts = []
        self.break_after = None
        self.corrupt = False
        self.honours_ranges = True


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer(0)

    def do_GET(self):
        hub = self.server
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if hub.honours_ranges else 0
        hub.starts.append(start)
        body = self.answer(start)
        self.wfile.write(body[::-1] if hub.corrupt else body[: hub.break_after])

    def answer(self, start):
        repo, _, rest = self.path.lstrip("/").partition("/resolve/")
        data = self.server.files.get((repo, rest.partition("/")[2]))
        if data is None:
            self.send_error(403)
            return b""
        small = hashlib.sha1(b"blob %d\0" % len(data) + data)
        self.send_response(206 if start else 200)
        self.send_header("ETag", f'"{(hashlib.sha256(data) if len(data) > 10**5 else small).hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        return data[start:]

    def log_message(self, *arguments):
        pass
