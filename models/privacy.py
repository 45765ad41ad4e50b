"""Keeps a process's files and memory to itself: the command's, and the trainer's."""

import ctypes
import os
import sys

PR_SET_DUMPABLE = 4


def keep_process_private() -> None:
    os.umask(0o077)  # LanceDB would make its files readable by all
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        # A crash reporter that takes dumps through a pipe ignores the limit. This also shuts out debuggers.
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
