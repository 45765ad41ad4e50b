import os
import select
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 180


class Terminal:
    """The other end of a program's terminal. `output` is all that it was sent."""

    def __init__(self, descriptor):
        self._descriptor = descriptor
        self._seen = 0
        self.output = b""

    def type(self, text):
        os.write(self._descriptor, text.encode())

    def see(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (found := self.output.find(text.encode(), self._seen)) < 0:
            assert time.monotonic() < deadline, self.output[-2000:]
            if select.select([self._descriptor], [], [], 1)[0]:
                self.output += os.read(self._descriptor, 65536)
        self._seen = found + len(text)


@contextmanager
def in_a_terminal(command, **options):
    ours, theirs = os.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, **options) as process:
        try:
            yield Terminal(ours)
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
