"""Explains why, on macOS, the holder of the vault may be refused a file that the user's terminal can read."""

import errno
import os
import sys
from pathlib import Path

ON_MACOS = sys.platform == "darwin"


def folder_access_advice() -> str:
    return (
        "macOS keeps the service out of Desktop, Documents and Downloads. For imports and backups there, give "
        f"{Path(sys.executable).resolve()} Full Disk Access under Privacy & Security, or run `dormouse lock` first."
    )


def with_folder_access_advice(message: str) -> str:
    """Adds the advice to the message of a failure, if that failure is such a refusal."""
    is_refusal = ON_MACOS and os.strerror(errno.EPERM) in message  # importers reword the error, but quote the system
    return f"{message.rstrip('.')}. {folder_access_advice()}" if is_refusal else message
