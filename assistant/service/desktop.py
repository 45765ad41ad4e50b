"""Shows a notification on the desktop, and finds out whether the desktop took it."""

import asyncio
import logging
from contextlib import suppress
from functools import cache
from logging.handlers import BufferingHandler
from threading import Event
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop_notifier import DesktopNotifier

PATIENCE_SECONDS = 5
_LOG = logging.getLogger("desktop_notifier")


def show(title: str, body: str) -> bool:
    """Shows a notification, and returns whether the desktop took it."""
    taken = False
    with suppress(Exception):  # each platform has its own kinds of error
        loop, desktop = _connection()
        taken = loop.run_until_complete(asyncio.wait_for(_send(desktop, title, body), PATIENCE_SECONDS))
    if not taken:
        _connection.cache_clear()  # the desktop may have restarted
    return taken


async def _send(desktop: "DesktopNotifier", title: str, body: str) -> bool:
    """Sends a notification, and returns whether nothing speaks against its having been shown.

    desktop_notifier also calls `on_dispatched` from its back end that does nothing, which has no capabilities, and
    after a refusal, which it only logs.
    """
    if not (await desktop.get_capabilities() and await desktop.request_authorisation()):
        return False
    dispatched, complaints = Event(), BufferingHandler(capacity=1000)
    _LOG.addHandler(complaints)
    try:
        await desktop.send(title, body, on_dispatched=dispatched.set)
    finally:
        _LOG.removeHandler(complaints)
    return dispatched.is_set() and not complaints.buffer


@cache
def _connection() -> "tuple[asyncio.AbstractEventLoop, DesktopNotifier]":
    """Returns the connection that all notifications share, since desktop_notifier cannot close a connection."""
    from desktop_notifier import DesktopNotifier

    # Its log can quote a reminder, and so must go nowhere.
    _LOG.handlers, _LOG.propagate = [logging.NullHandler()], False
    _LOG.setLevel(logging.WARNING)
    return asyncio.new_event_loop(), DesktopNotifier("Dormouse", app_icon=None)
