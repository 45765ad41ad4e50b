from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import assistant as core
from assistant import Locked, Opening, Permit, Question, Service, load_settings
from assistant.api import Dormouse, DormouseError
from assistant.base.errors import NobodyListens, ServiceError
from assistant.service.client import Caller
from tests.support import PASSPHRASE, eventually, facts, texts


@pytest.mark.parametrize("holder", ["the service", "another, with the service attached", "another, with no service"])
def test_after_a_lock_nobody_has_the_vault_or_opens_it(start, holder):
    with closing(Service(print)) as service:
        first = None if holder == "the service" else start(patient=True)
        if holder.endswith("no service"):
            service.close()
        else:
            service.open(PASSPHRASE)
        guest, api = start(), Dormouse(PASSPHRASE)
        token = guest.clients.add("editor", False)
        assert Caller("vault").call("access.profile", token) == []
        core.lock_vault()
        with pytest.raises(Locked):
            guest.memory.export()
        with pytest.raises(DormouseError, match="`dormouse lock`"):
            api.recall("hens")
        with pytest.raises(NobodyListens):
            Caller("vault").call("access.profile", token)
        if first:
            with pytest.raises(Locked):
                first.memory.remember("I keep hens.")
            with pytest.raises(Locked):
                first.memory.recall("hens")
        assert (service.state().locked, core.is_held(), core.was_left_locked()) == (True, False, True)
        eventually(lambda: guest._keys is None)


def test_unlocking_again_lets_tokens_in_and_not_the_old_front_ends(start):
    holder, guest = start(), start()
    token = holder.clients.add("editor", False)
    core.lock_vault()
    start()
    assert not core.was_left_locked()
    assert Caller("vault").call("access.profile", token) == []
    with pytest.raises(Locked):
        guest.status()


def test_a_guest_that_took_over_is_locked_too(start):
    holder, guest = start(), start()
    holder.close()
    guest.memory.remember("I keep hens.")
    core.lock_vault()
    with pytest.raises(Locked):
        guest.memory.export()
    assert texts(facts(start())) == ["I keep hens."]


def test_a_guest_whose_holder_had_gone_before_the_lock_does_not_take_over(start):
    holder, guest = start(), start()
    holder.close()
    core.lock_vault()
    with pytest.raises(Locked):
        guest.memory.export()
    assert not core.is_held()


@pytest.mark.parametrize("attached", [False, True])
def test_a_lock_ends_a_reply_in_hand(start, engine, attached):
    holder = start(patient=True)
    asker, engine.pause_after = start() if attached else holder, 0
    with ThreadPoolExecutor() as pool:
        events = pool.submit(list, asker.chat.ask(Question("Hello.", "c")))
        assert engine.paused.wait(30)
        core.lock_vault()
        with pytest.raises(Locked):
            events.result()


def test_a_holder_that_does_not_let_go_is_reported_and_serves_no_token(vault, engine, monkeypatch):
    monkeypatch.setattr("assistant.service.control.LOCKING_SECONDS", 0)
    with Opening(load_settings()).unlock(PASSPHRASE, Permit()) as stuck:
        token = stuck.clients.add("editor", False)
        with pytest.raises(ServiceError, match="still has the vault open"):
            core.lock_vault()
        with pytest.raises(NobodyListens):
            Caller("vault").call("access.profile", token)
