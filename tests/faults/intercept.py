"""The Python side of intercept.c."""

import ctypes
import os
from contextlib import contextmanager
from pathlib import Path

HOOK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t)


@contextmanager
def intercepting(folder, on_call):
    """`on_call(call, path, data)` comes before each change under `folder`, and returns an errno to fail it."""
    library, bugs = ctypes.CDLL(os.environ["LD_PRELOAD"]), []

    def hook(call, path, data, size):
        call, path = call.decode(), Path(os.fsdecode(path))
        if call == "mkdir" and path.exists():  # it fails anyway, and changes nothing
            return 0
        try:
            error = on_call(call, path, ctypes.string_at(data, size))
            # LanceDB renames a synced draft without the C library, so that is failed by taking the draft away.
            if not error and call == "sync" and path.name.startswith(".tmp") and on_call("rename", path, b""):
                path.unlink()
            return error or 0
        except Exception as bug:  # noqa: BLE001 (ctypes would only print it)
            bugs.append(bug)
            return 0

    callback, slot = HOOK(hook), ctypes.c_void_p.in_dll(library, "hook")
    (ctypes.c_char * 4096).in_dll(library, "root").value = os.fsencode(folder)
    slot.value = ctypes.cast(callback, ctypes.c_void_p).value
    try:
        yield
    finally:
        slot.value = None
    assert not bugs, bugs
