"""A model hub on the loopback address."""

import hashlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}  # by repository and name
        self.starts = []
        self.headers_seen = []
        self.troubles = {"HEAD": [], "GET": [], "CONNECT": []}  # the status and headers of the next answers
        self.break_after = None
        self.corrupt = False
        self.honours_ranges = True
        self.tells_length = True  # of a body
        self.redirects = False  # to a storage path, as the real hub does for large files
        self.tls = None  # an SSL context, to serve HTTPS

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.answer()

    def do_CONNECT(self):
        self.answer()

    def do_GET(self):
        if body := self.answer():
            self.wfile.write(body[::-1] if self.server.corrupt else body[: self.server.break_after])

    def answer(self):
        hub = self.server
        hub.headers_seen.append(self.headers)
        if troubles := hub.troubles[self.command]:
            return self.begin(*troubles.pop(0))
        repo, _, rest = self.path.removeprefix("/storage").lstrip("/").partition("/resolve/")
        data = hub.files.get((repo, rest.partition("/")[2]))
        if data is None:
            return self.send_error(403)
        small = hashlib.sha1(b"blob %d\0" % len(data) + data)
        etag = f'"{(hashlib.sha256(data) if len(data) > 10**5 else small).hexdigest()}"'
        if hub.redirects and not self.path.startswith("/storage"):
            linked = {"X-Linked-Etag": etag, "X-Linked-Size": len(data)}
            return self.begin(302, {"Location": f"/storage{self.path}", **linked})
        start = int(self.headers.get("Range", "0").removeprefix("bytes=").rstrip("-")) if hub.honours_ranges else 0
        if self.command == "GET":
            hub.starts.append(start)
        length = {"Content-Length": len(data) - start} if hub.tells_length or self.command == "HEAD" else {}
        self.begin(206 if start else 200, {"ETag": etag, "X-Repo-Commit": "0" * 40, **length})
        return data[start:]

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
