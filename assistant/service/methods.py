"""The methods that an attached process may call, by names such as "chat.ask", and how each behaves on the way."""

from inspect import isfunction
from typing import get_type_hints

from assistant.app.interface import Assistant

PARTS: dict[str, type] = {name: kind for name, kind in get_type_hints(Assistant).items() if kind is not bool}
METHODS = {"status"} | {
    f"{part}.{name}"
    for part, interface in PARTS.items()
    for name, member in vars(interface).items()
    if isfunction(member) and not name.startswith("_")
}
# These methods take up where they left off, so a holder that closes hands them back rather than waiting for them.
RESUMABLE = {
    "sleep.run",
    "sleep.practise",
    "forgetting.purge",
    "imports.index",
    "imports.add",
    "watching.add",
    "training.train",
}
STREAMS = {"chat.ask", "access.chat", *RESUMABLE}
# Hints from the keyboard, which are not worth waiting for a new holder.
HINTS = {"sleep.wake", "chat.stop", "chat.anticipate"}
# These calls have to be repeated to a new holder.
STANDING = ("chat.enter", "sleep.schedule")
JOIN = "join"
