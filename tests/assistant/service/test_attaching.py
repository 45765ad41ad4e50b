import socket
import typing
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from operator import attrgetter
from pathlib import Path
from threading import Thread

import msgspec
import pytest

from assistant import (
    Answered,
    Draft,
    Filter,
    ForgetRequest,
    InputError,
    LocalAssistant,
    MoreToErase,
    Question,
    SleepReport,
    WrongPassphrase,
    is_held,
    new_recovery_code,
)
from assistant.base import paths
from assistant.base.errors import HolderDied, ServiceError, SignedOut
from assistant.service import address, wire
from assistant.service.client import Caller
from assistant.service.methods import METHODS, PARTS, STREAMS
from models.errors import Cancelled
from tests.support import NEW_PASSPHRASE, eventually, facts, only, say, texts


@pytest.fixture(params=["socket", "loopback", "long path"])
def transport(request, monkeypatch, tmp_path):
    monkeypatch.setattr(address, "HAS_UNIX_SOCKETS", request.param != "loopback")
    if request.param == "long path":
        monkeypatch.setattr(paths, "run_folder", lambda: tmp_path / ("deep" * 30))


def test_several_attach_at_once_and_see_what_the_holder_does(transport, start):
    holder, guests = start(), [start() for _ in range(3)]
    assert all(guest.is_attached for guest in guests)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda guest, pet: guest.memory.remember(f"I have a {pet}."), guests, ("cat", "dog", "hen")))
    reply = say(guests[0], "What is 2 + 2?", "c")
    assert len(facts(holder)) == 3
    assert holder.chat.messages("c")[-1] == reply
    for view in (
        "memory.export",
        "memory.people",
        "memory.timeline",
        "memory.profile",
        "status",
        "chat.conversations",
        "sleep.open_question",
    ):
        assert attrgetter(view)(guests[1])() == attrgetter(view)(holder)()
    assert guests[2].memory.recall("cat", kind="fact") == holder.memory.recall("cat", kind="fact")
    assert holder.unseal(guests[0].seal(Draft("c", text="Hello"))).text == "Hello"


def test_every_method_of_the_interface_can_be_called_from_afar(start):
    holder, guest = start(), start()
    assert all(interface in type(getattr(guest, part)).__mro__ for part, interface in PARTS.items())
    for name in METHODS:
        assert callable(attrgetter(name)(guest))
        method = attrgetter(name)(holder)
        hints = typing.get_type_hints(method)
        assert (typing.get_origin(hints.pop("return")) in (Iterator, Generator)) == (name in STREAMS)
        assert not any("CustomType" in repr(msgspec.inspect.type_info(hint)) for hint in hints.values())


def test_failures_arrive_as_themselves_and_a_bug_without_its_message(start, monkeypatch):
    holder, guest = start(), start()
    with pytest.raises(InputError, match="no text"):
        guest.memory.remember(" ")
    with pytest.raises(WrongPassphrase, match="neither"):
        guest.vault.verify("wrong")
    guest.memory.remember("I keep hens.")
    shown = guest.forgetting.plan(request := ForgetRequest(matching="hens")).preview
    holder.memory.remember("The hens are brown.")
    with pytest.raises(MoreToErase):
        guest.forgetting.erase(request, shown=shown)
    monkeypatch.setattr("assistant.app.browsing.people", lambda memory: {}["secret"])
    with pytest.raises(ServiceError, match=r"has a bug \(KeyError\)\.$"):
        guest.memory.people()


def test_only_this_user_can_reach_the_socket(transport, start):
    start()
    reachable = [paths.run_folder(), *paths.run_folder().iterdir()]
    if path := address.address_of("vault").path:
        reachable += [Path(path), Path(path).parent]
    assert not any(path.stat().st_mode & 0o077 for path in reachable)


def test_a_client_must_prove_that_it_may_open_the_vault(transport, start):
    start()
    with pytest.raises(WrongPassphrase):
        start("wrong")
    with pytest.raises(SignedOut):
        Caller("vault", proof=bytes(32)).call("memory.export")
    for method in ("memory.export", "join", "clients.add", "access._disclose"):
        with pytest.raises(ServiceError, match="needs the vault's passphrase"):
            Caller("vault").call(method)
    with pytest.raises(InputError, match="token is unknown"):
        Caller("vault").call("access.profile", None)


@pytest.mark.parametrize(
    "method", ["close", "core", "core.memory.close", "vault._memory", "access", "__class__", "chat.leave"]
)
def test_only_the_interface_is_offered(start, method):
    start()
    with pytest.raises(ServiceError, match="has no"):
        start()._caller.call(method)


def exchange(*lines):
    with address.address_of("vault").connect(30) as connection, connection.makefile("rb") as stream:
        connection.sendall(b"".join(lines))
        return stream.readlines()[-1].decode()


def test_requests_are_checked_and_bounded(transport, start, monkeypatch):
    monkeypatch.setattr(wire, "LONGEST_REQUEST", 1000)
    start()
    guest, token = start(), address.address_of("vault").token
    challenge = wire.line_of(wire.Challenge(b"n"))
    assert "not what a challenge looks like" in exchange(b"GET / HTTP/1.1\r\n")
    assert "not this listener's token" in exchange(challenge, wire.line_of(wire.Credentials(b"guess")))
    assert "larger than the limit" in exchange(challenge, wire.line_of(wire.Credentials(token)), b"x" * 1001)
    with pytest.raises(InputError, match="larger than the limit"):
        guest.memory.remember("x" * 1000)
    with pytest.raises(ServiceError, match="not the arguments"):
        guest.memory.remember(["a list"])
    assert guest.memory.export() == []


def test_nothing_is_told_to_a_stranger_on_a_stale_port(vault):
    heard = []

    def pretend(listener):
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream:
            stream.readline()
            connection.sendall(wire.line_of(wire.Welcome(wire.PROTOCOL, b"forged")))
            heard.append(stream.read())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        paths.run_folder().mkdir()
        stale = address.Address(b"token", port=listener.getsockname()[1])
        (paths.run_folder() / "vault.json").write_bytes(msgspec.json.encode(stale))
        (stranger := Thread(target=pretend, args=[listener])).start()
        assert not is_held()
        stranger.join()
    assert heard == [b""]


def test_a_client_that_goes_stops_its_own_reply_alone(start, engine):
    holder, guest, other = start(), start(), start()
    engine.replies.append("One two three.")
    engine.pause_after = 2
    with ThreadPoolExecutor() as pool:
        events = pool.submit(list, guest.chat.ask(Question("Count to three.", "c")))
        assert engine.paused.wait(30)
        other.chat.stop()
        other.status()
        other.close()
        holder.chat.stop()
        assert holder.core.replies
        assert not any(stop.is_set() for stop in holder.core.replies._stops)
        guest.close()
        assert only(events.result(), Answered).stopped


def test_a_reply_that_the_holder_cuts_off_ends_with_a_clear_message(start, engine, monkeypatch):
    monkeypatch.setattr("assistant.service.opening.LAST_CALLS_SECONDS", 0)
    holder, guest = start(), start()
    engine.pause_after = 0
    with ThreadPoolExecutor() as pool:
        events = pool.submit(list, guest.chat.ask(Question("Hello.", "c")))
        assert engine.paused.wait(30)
        holder.close()
        with pytest.raises(HolderDied):
            events.result()


def test_when_the_holder_goes_one_guest_takes_over_and_the_others_follow(start, told):
    holder, first, second = start(), start(), start()
    first.sleep.schedule()
    holder.memory.remember("I keep hens.")
    holder.close()
    first.memory.remember("I keep bees.")
    assert texts(facts(second)) == ["I keep hens.", "I keep bees."]
    assert first._own.core.scheduler._scheduler.running
    assert len(told) == 1


def test_a_guests_sleep_goes_on_when_the_holder_goes(start, engine):
    holder, guest = start(patient=True), start()
    say(guest, "I live in Cork.", "c")
    engine.pause_after = 0
    with ThreadPoolExecutor() as pool:
        events = pool.submit(list, guest.sleep.run())
        assert engine.paused.wait(30)
        engine.pause_after = None
        holder.close()
        assert only(events.result(), SleepReport).pending == 0
    assert texts(guest.memory.browse(Filter(kind="fact"))) == ["I live in Cork."]


def test_a_new_passphrase_signs_out_all_but_the_one_who_set_it(start):
    holder, changer, other = start(), start(), start()
    changer.vault.change_passphrase(NEW_PASSPHRASE, new_recovery_code())
    assert changer.memory.export() == []
    with pytest.raises(SignedOut):
        other.memory.export()
    changer.close()
    holder.close()
    with pytest.raises(SignedOut):
        other.memory.export()


def test_a_private_conversation_is_its_front_ends_alone(start):
    holder, guest = start(), start()
    holder.chat.enter("private")
    say(holder, "Hush.", "private", save=False)
    guest.chat.enter("another")
    assert len(holder.chat.messages("private")) == 2


def test_what_was_not_to_be_saved_goes_with_its_front_end(start):
    holder, guest = start(), start()
    say(guest, "My PIN is 4711.", "c", save=False)
    assert holder.chat.messages("c")
    guest.close()
    eventually(lambda: holder.chat.messages("c") == [])


def test_a_sleep_that_was_asked_for_outlasts_anothers_reply(start, engine):
    holder, guest = start(), start()
    say(guest, "I live in Cork.", "c")
    list(holder.imports.index())
    engine.sleep_answers["learn", "I live in Cork."] = Cancelled()
    for event in guest.sleep.run():
        holder.sleep.wake()
        if engine.sleep_calls:
            engine.sleep_answers.clear()
        last = event
    assert (last.pending, texts(facts(holder))) == (0, ["I live in Cork."])


def test_a_sleep_that_waits_for_another_keeps_to_its_minutes(assistant):
    assistant.memory.remember("I keep hens.")
    with closing(assistant.sleep.run()) as first:
        next(first)
        assert only(LocalAssistant(assistant.core).sleep.run(minutes=0.001), SleepReport).pending
