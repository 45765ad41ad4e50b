import os
import signal
import subprocess
import sys

import pytest

from tests.leaks.terminal import PATIENCE_SECONDS, Terminal


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_app_ends_when_its_terminal_closes_and_nobody_tells_it(home):
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", "from tui.commands import main; main()"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as app:
        try:
            Terminal(ours).see("Dormouse")
            assert app.poll() is None
            os.close(ours)
            assert app.wait(PATIENCE_SECONDS) == -signal.SIGTERM
        finally:
            app.kill()
            os.close(theirs)
