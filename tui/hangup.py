"""Ends the app when its terminal closes, so that no unlocked vault is left running unseen."""

import os
import signal
import time
from threading import Thread

POLL_SECONDS = 1


def end_with_the_terminal() -> None:
    """The system sends SIGHUP only to the terminal's first process, and one such as `make` does not pass it on."""

    def watch() -> None:
        while os.isatty(0):
            time.sleep(POLL_SECONDS)
        signal.raise_signal(signal.SIGTERM)

    Thread(target=watch, name="hangup", daemon=True).start()
