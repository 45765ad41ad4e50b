"""The assistant of a process that does not hold the vault.

If the holder goes, this process finds the next holder, or becomes the holder itself. After `dormouse lock` it does
neither.
"""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from threading import RLock, Thread
from typing import TYPE_CHECKING, Any

from assistant.app import interface
from assistant.app.interface import Assistant
from assistant.base import paths
from assistant.base.errors import InputError, NobodyListens, ServiceError, SignedOut
from assistant.service.client import Caller
from assistant.service.locking import Permit
from assistant.service.methods import HINTS, JOIN, STANDING, STREAMS
from assistant.service.remote import remote
from assistant.vault import drafts
from assistant.vault.drafts import Draft
from storage import keyfiles
from storage.errors import VaultError, WrongPassphrase
from storage.keys import Keys, Secret, is_recovery_code, unwrap
from storage.records import new_id

if TYPE_CHECKING:
    from assistant.chat.events import Status

HINT_SECONDS = 5
ALONE = "The Dormouse that held the vault has stopped, so this one has opened it."


class AttachedAssistant(Assistant):
    def __init__(
        self,
        secret: Secret,
        open_unless_held: Callable[[Secret], Assistant | None],
        tell: Callable[[str], None],
        permit: Permit,
        watched: bool,
    ):
        """Attaches. If `watched`, the assistant closes itself once `permit` is withdrawn."""
        self._permit = permit
        self._open_unless_held = open_unless_held
        self._tell = tell
        self._changing = RLock()
        self._own: Assistant | None = None
        self._presence: Generator[Any, None, None] | None = None
        self._standing: dict[str, Callable[[], object]] = {}
        self._keys: Keys | None = None
        self._hints = _Hints()
        self._caller = Caller("vault")
        self._derive_keys(secret)
        self.is_attached = True
        self.opened_with_recovery_code = is_recovery_code(keyfiles.read(paths.vault_folder()), secret)
        self.chat = remote(interface.ChatPart, self._call)
        self.memory = remote(interface.MemoryPart, self._call)
        self.forgetting = remote(interface.ForgettingPart, self._call)
        self.sleep = remote(interface.SleepPart, self._call)
        self.reminders = remote(interface.RemindersPart, self._call)
        self.brief = remote(interface.BriefPart, self._call)
        self.tools = remote(interface.ToolsPart, self._call)
        self.learning = remote(interface.LearningPart, self._call)
        self.training = remote(interface.TrainingPart, self._call)
        self.imports = remote(interface.ImportsPart, self._call)
        self.watching = remote(interface.WatchingPart, self._call)
        self.vault = remote(interface.VaultPart, self._call)
        self.clients = remote(interface.ClientsPart, self._call)
        self.access = remote(interface.AccessPart, self._call)
        self._find_holder(self._caller)
        self._end_watch = permit.watch(self.close) if watched else lambda: None

    def status(self) -> "Status":
        status: Status = self._call("status")
        return status

    def seal(self, draft: Draft) -> bytes:
        """Seals with this process's own keys, so that a draft outlives a holder that no longer answers."""
        return drafts.seal(draft, self._open_keys())

    def unseal(self, box: bytes) -> Draft | None:
        return drafts.unseal(box, self._open_keys())

    def sleep_and_close(self, minutes: float) -> None:
        """Sleeps before closing only if this process is now the holder. Another holder goes on sleeping by itself."""
        try:
            if self._own:
                self._own.sleep_and_close(minutes)
        finally:
            self.close()

    def close(self) -> None:
        self._end_watch()
        with self._changing:
            self._keys, self._caller = None, Caller("vault")
            self._hang_up()
        if self._own:
            self._own.close()

    def _call(self, name: str, /, *arguments: Any, **named: Any) -> Any:
        results = self._permit.while_valid(self._events(name, arguments, named))
        if name in STREAMS:
            return results
        if name in HINTS and self._permit.is_withdrawn:
            return None
        if name in HINTS and not self._own:
            return self._hints.send(partial(self._caller.call, name, *arguments, **named))
        with closing(results):
            result = next(results)
        if name in STANDING:
            self._standing[name] = partial(self._call, name, *arguments, **named)
        elif name == "vault.change_passphrase":
            self._derive_keys(arguments[0] if arguments else named["passphrase"])
        return result

    def _events(self, name: str, arguments: tuple[Any, ...], named: dict[str, Any]) -> Generator[Any, None, None]:
        self._hints.wait()
        while not self._own:
            caller = self._caller
            self._open_keys()
            try:
                yield from caller.stream(name, arguments, named)
                return
            except NobodyListens:
                self._find_holder(caller)
        result = attrgetter(name)(self._own)(*arguments, **named)
        yield from result if name in STREAMS else [result]

    def _derive_keys(self, secret: Secret) -> None:
        self._keys = unwrap(keyfiles.read(paths.vault_folder()), secret)
        self._caller = replace(self._caller, proof=self._keys.proof)

    def _open_keys(self) -> Keys:
        if not (keys := self._keys):
            raise VaultError("The vault is closed.")
        return keys

    def _find_holder(self, failed: Caller) -> None:
        with self._changing:
            if self._own or not self._keys or self._caller is not failed:  # closed, or another thread was first
                return
            had_one = self._hang_up()
            self._permit.require()
            while not (self._join() or self._take_over()):
                self._permit.require()
            if self._own and had_one:
                self._tell(ALONE)
            for tell_again in list(self._standing.values()):
                tell_again()

    def _join(self) -> bool:
        caller = replace(self._caller, front_end=new_id())
        try:
            next(presence := caller.stream(JOIN, (), {}))
        except NobodyListens:
            return False
        self._presence, self._caller = presence, caller
        return True

    def _take_over(self) -> bool:
        try:
            self._own = self._open_unless_held(self._open_keys().master)
        except WrongPassphrase as error:
            raise SignedOut from error
        return self._own is not None

    def _hang_up(self) -> bool:
        presence, self._presence = self._presence, None
        if presence:
            presence.close()
        return presence is not None


class _Hints:
    """Sends hints in order, and on a thread, since the keyboard must not wait for another process."""

    def __init__(self) -> None:
        self._last: Thread | None = None

    def send(self, call: Callable[[], object]) -> None:
        def after(earlier: Thread | None) -> None:
            if earlier:
                earlier.join(HINT_SECONDS)
            with suppress(ServiceError, InputError):
                call()

        thread = Thread(target=after, args=[self._last], daemon=True)
        thread.start()
        self._last = thread

    def wait(self) -> None:
        """Waits for the hints sent so far.

        Otherwise the hint for the key that asked for a sleep could arrive after the request, and end that sleep.
        """
        if last := self._last:
            last.join(HINT_SECONDS)
