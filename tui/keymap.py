"""The keys of the chat: the defaults, overridden by `[keys]` in the configuration."""

import re

from textual.keys import Keys

from assistant import InputError
from tui.actions import ACTIONS

COMPOSER_KEYS = {
    "send": ("enter", "Send the message"),
    "newline": ("ctrl+j,shift+enter", "Start a new line"),
    "stop": ("escape", "Stop the reply, or leave an edit"),
}
_DEFAULTS = {name: keys for name, (keys, _) in COMPOSER_KEYS.items()} | {
    action.name: action.key for action in ACTIONS.values()
}
_NAMED_KEYS = {key.value for key in Keys}
_WITH_MODIFIERS = re.compile(r"(?:(?:alt|ctrl|shift|super)\+)+\w+")


def keymap(remapped: dict[str, str]) -> dict[str, list[str]]:
    """Each action's keys. A key given to one action is taken from the action that had it."""
    chosen = {name: [key.strip().lower() for key in keys.split(",") if key.strip()] for name, keys in remapped.items()}
    for name, keys in chosen.items():
        if name not in _DEFAULTS:
            raise InputError(f"[keys] in config.toml names {name!r}. The choices are: {', '.join(_DEFAULTS)}.")
        for key in keys:
            if key not in _NAMED_KEYS and not _WITH_MODIFIERS.fullmatch(key):
                raise InputError(f"[keys] in config.toml gives {name} the key {key!r}. Write one like f5 or ctrl+g.")
    taken = {key for keys in chosen.values() for key in keys}
    return {
        name: [key for key in keys.split(",") if key and key not in taken] for name, keys in _DEFAULTS.items()
    } | chosen
