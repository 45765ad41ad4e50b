import asyncio
import re
import time
from contextlib import asynccontextmanager

from textual import events

from assistant import load_settings
from tests.support import PASSPHRASE
from tui.app import DormouseApp
from tui.screens.chat import ChatScreen
from tui.widgets.composer import Composer
from tui.widgets.status_line import StatusLine

PATIENCE_SECONDS = 60


class Driver:
    """A person at an 80 by 24 terminal."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def frame(self):
        """The screen, less the speed, which differs from run to run."""
        return re.sub(r"(?<=smollm2-135m).*", "", self.text)

    @property
    def draft(self):
        return self.app.screen.query_one(Composer).text

    async def press(self, *keys):
        await self.pilot.press(*keys)

    def type_ahead(self, *keys):
        """Without the pauses between keys that the pilot makes."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause()

    async def send(self, text):
        await self.paste(text)
        await self.press("enter")
        await self.settle()

    async def see(self, text):
        await self._until(lambda: text in self.text)

    async def see_it_quit(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.app.return_code is None:
            assert time.monotonic() < deadline
            await asyncio.sleep(0)

    async def settle(self):
        """Waits for all work on the chat screen to end."""
        await self.pilot.pause()
        await self._until(
            lambda: isinstance(self.app.screen, ChatScreen) and all(worker.is_finished for worker in self.app.workers)
        )
        await self.app.screen.query_one(StatusLine).poll()
        await self.pilot.pause()

    async def _until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert not self.app._exception, "The app crashed."
            assert time.monotonic() < deadline, f"The screen stayed at:\n{self.text}"
            await self.pilot.pause()


@asynccontextmanager
async def launch(passphrase=PASSPHRASE):
    async with DormouseApp(load_settings(), passphrase).run_test(size=(80, 24), notifications=True) as pilot:
        yield Driver(pilot)
