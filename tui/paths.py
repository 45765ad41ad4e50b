"""Paths as people type them, or drop them on a terminal."""

import os
import re
from pathlib import Path


def absolute(text: str) -> str:
    """The vault's holder may have another working folder. A slash at the end stays, since it means a folder."""
    return os.path.join(Path.cwd(), os.path.expanduser(text))  # noqa: PTH111, PTH118


def typed_path(text: str) -> str:
    """A terminal quotes a dropped file's name, or escapes it as for a shell."""
    text = text.strip()
    spellings = [absolute(each) for each in (text, text.strip("'\""), re.sub(r"\\(.)", r"\1", text))]
    return next(filter(os.path.exists, spellings), spellings[1])
