import errno
import logging
import os
import plistlib
import shutil
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from desktop_notifier import Capability
from desktop_notifier.backends.dummy import DummyNotificationCenter

import assistant as core
from assistant import InputError, Reminder, Service, WrongPassphrase
from assistant.base.clock import now
from assistant.base.errors import ServiceError
from assistant.service import desktop as notifications
from assistant.service import notifier
from assistant.service.autostart import Autostart, autostart
from storage.records import Repeat
from tests.support import PASSPHRASE, say


@pytest.fixture
def service(vault, engine, told):
    with closing(Service(told.append)) as running:
        yield running


@pytest.fixture
def desktop(monkeypatch):
    shown = []
    monkeypatch.setattr(notifier, "show", lambda title, body: shown.append(title) or True)
    return shown


def test_it_waits_locked_until_it_is_given_the_vault(service):
    assert (core.service_state().locked, core.is_held()) == (True, False)
    with pytest.raises(WrongPassphrase):
        core.unlock_service("wrong")
    core.unlock_service(PASSPHRASE)
    assert (core.service_state().locked, core.is_held()) == (False, True)
    core.lock_vault()
    assert (core.service_state().locked, core.is_held()) == (True, False)
    with pytest.raises(InputError, match="running already"):
        Service(print)


def test_it_takes_the_vault_over_from_an_app_that_had_it(start, service):
    app = start()
    core.unlock_service(PASSPHRASE)
    app.close()
    service._tick()
    assert core.is_held()


@pytest.mark.parametrize(("setting", "title"), [("", "A reminder is due"), ("reminder_text = true", "call Maren")])
def test_a_reminder_is_shown_once_and_with_its_text_only_if_allowed(configure, service, start, desktop, setting, title):
    configure(f"[service]\n{setting}")
    service.open(PASSPHRASE)
    say(guest := start(), "Remind me in 5 minutes to call Maren", at=now() - timedelta(hours=1))
    guest.reminders.ring_what_is_due()
    service._tick()
    service._tick()
    assert desktop == [title]


def test_an_unanswered_reminder_is_shown_again_when_it_comes_round(desktop, monkeypatch):
    due, announcer = now(), notifier.Notifier(print)
    reminder = Reminder(text="tablets", at=due, due=due, repeat=Repeat(due, "day"), status="ringing")
    for hours in (1, 2, 26, 27):
        monkeypatch.setattr(notifier, "now", lambda hours=hours: due + timedelta(hours=hours))
        announcer.announce([reminder], with_text=True)
    assert desktop == ["tablets", "tablets"]


@pytest.mark.skipif(sys.platform != "linux", reason="takes the session bus away")
def test_without_a_desktop_it_says_so(monkeypatch, tmp_path, told):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    notifier.Notifier(told.append).announce([Reminder(text="x", at=now(), due=now())], with_text=False)
    assert told == [notifier.NO_DESKTOP]


def test_the_chat_model_is_unloaded_after_a_long_idle_time_and_comes_back(assistant):
    say(assistant, "Hello.", "c")
    assistant.chat.unload_if_idle(minutes=5)
    assert assistant.core.runtime._chat_model
    assistant.chat.unload_if_idle(minutes=0)
    assert not assistant.core.runtime._chat_model
    assert say(assistant, "Hello again.", "c").text == "Noted."


@pytest.fixture
def odd_home(monkeypatch, tmp_path):
    monkeypatch.setenv("DORMOUSE_HOME", home := str(tmp_path / "100% <mine> & 'yours'"))
    monkeypatch.setenv("DORMOUSE_PASSPHRASE", PASSPHRASE)
    return home


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_no_unit_file_holds_a_passphrase(odd_home, platform):
    content = autostart(platform).content
    assert b"serve" in content
    assert b"PASSPHRASE" not in content
    assert PASSPHRASE.encode() not in content
    if platform == "darwin":
        assert plistlib.loads(content)["EnvironmentVariables"]["DORMOUSE_HOME"] == odd_home
        assert plistlib.loads(content)["ProcessType"] == "Interactive"
        assert "Full Disk Access" in autostart(platform).advice
    else:
        assert f'"DORMOUSE_HOME={odd_home.replace("%", "%%")}"'.encode() in content


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_unit(odd_home, tmp_path):
    (unit := tmp_path / "dormouse.service").write_bytes(autostart("linux").content)
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, check=True)
    assert unit.name not in done.stderr


def test_an_install_that_fails_leaves_nothing_behind(tmp_path):
    def plan(program):
        return Autostart(tmp_path / "units/unit", b"text", starting=[(sys.executable, "-c", program)])

    with pytest.raises(InputError, match="failed: no bus"):
        plan("raise SystemExit('no bus')").install()
    assert not plan("").uninstall()
    plan("").install()
    assert plan("").uninstall()
    assert list((tmp_path / "units").iterdir()) == []


class Working(DummyNotificationCenter):
    async def _get_capabilities(self):
        return frozenset([Capability.TITLE])


class Forbidden(Working):
    async def request_authorisation(self):
        return False


class Refusing(Working):
    async def _send(self, notification):
        logging.getLogger("desktop_notifier.backends.macos").warning("Error when scheduling notification")


@pytest.mark.parametrize("back_end", [Working, DummyNotificationCenter, Forbidden, Refusing])
def test_a_notification_counts_as_shown_only_if_it_was(monkeypatch, request, capsys, back_end):
    monkeypatch.setattr("desktop_notifier.main.get_backend_class", lambda: back_end)
    notifications._connection.cache_clear()
    request.addfinalizer(notifications._connection.cache_clear)
    assert notifications.show("title", "body") == (back_end is Working)
    assert not capsys.readouterr().err


def ringing(*texts):
    return [Reminder(text=text, at=now(), due=now(), status="ringing") for text in texts]


def test_no_control_character_reaches_the_desktop(desktop):
    notifier.Notifier(print).announce(ringing("a\0b", "\x1b[2Jc\nd\u202e", "\0", "👩\u200d🌾"), with_text=True)
    assert desktop == ["ab", "[2Jc d", notifier.WITHOUT_ITS_TEXT, "👩\u200d🌾"]


def test_a_refused_notification_holds_up_no_other_and_is_tried_again(monkeypatch):
    tried, announcer, reminders = [], notifier.Notifier(print), ringing("refused", "taken")
    monkeypatch.setattr(notifier, "show", lambda title, body: tried.append(title) or len(tried) > 1)
    for _ in range(3):
        announcer.announce(reminders, with_text=True)
    assert (tried, announcer.failure) == (["refused", "taken"], notifier.NO_DESKTOP)
    monkeypatch.setattr(notifier, "now", lambda: now() + timedelta(minutes=2))
    announcer.announce(reminders, with_text=True)
    assert (tried[2:], announcer.failure) == (["refused"], None)


def test_a_folder_that_macos_keeps_from_the_holder_is_explained(start, monkeypatch):
    def refuse(memory):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), "/Users/me/Downloads")

    start()
    monkeypatch.setattr("assistant.app.browsing.people", refuse)
    monkeypatch.setattr("assistant.service.folder_access.ON_MACOS", True)
    with pytest.raises(ServiceError, match=r"/Users/me/Downloads.*Full Disk Access"):
        start().memory.people()
