"""The aliases that stand for forgotten names, and how paths that have them are compared.

An alias follows from its name, so that an import still knows what it has brought before.
"""

import re
from collections.abc import Callable
from pathlib import PurePath

from storage.records import digest

_PREFIX = "unnamed-"
# The first digits are the same in any case, since the disks of macOS and Windows take a path in any case.
_CASELESS_DIGITS, _EXACT_DIGITS = 10, 6
_ALIAS = re.compile(rf"{_PREFIX}[0-9a-f]{{{_CASELESS_DIGITS + _EXACT_DIGITS}}}")


def is_alias(name: str) -> bool:
    return bool(_ALIAS.fullmatch(name))


def alias_of(name: str) -> str:
    if is_alias(name):
        return name
    return _PREFIX + digest([name.casefold()])[:_CASELESS_DIGITS] + digest([name])[:_EXACT_DIGITS]


def with_aliases(path: str, is_hidden: Callable[[str], bool]) -> str:
    """Returns `path` with an alias for each folder, zip or file whose name is hidden."""
    parts = PurePath(path).parts
    shown = tuple(alias_of(part) if is_hidden(part) else part for part in parts)
    return path if shown == parts else str(PurePath(*shown))


def comparable(path: str) -> PurePath:
    """Returns the form of `path` that is the same whichever of its folders have aliases."""
    return PurePath(*map(alias_of, PurePath(path).parts))


def caseless(path: str) -> list[str]:
    """Returns the parts of `comparable(path)`, in a form that is also the same in any case."""
    return [alias_of(part)[:-_EXACT_DIGITS] for part in PurePath(path).parts]
