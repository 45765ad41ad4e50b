"""Random histories, after which the vault must agree with a dictionary."""

import itertools

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from storage.archive import unpack_archive, write_archive
from storage.founding import create_vault
from storage.keys import new_recovery_code
from storage.rows import Entry, Removal
from storage.vault import Vault
from tests.storage.support import entry, opened, texts_on_disk
from tests.support import PASSPHRASE

IDS = st.sampled_from("abcdef")


def test_the_vault_agrees_with_a_simple_model(tmp_path, monkeypatch):
    for name, small in {"COMMITS_BETWEEN_FOLDS": 3, "LARGE_COMMIT": 4, "ROWS_AT_ONCE": 2}.items():
        monkeypatch.setattr(f"storage.log.{name}", small)
    numbers = itertools.count()

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.folder, self.secret = tmp_path / str(next(numbers)) / "vault", PASSPHRASE
            create_vault(self.folder, self.secret)
            self.vault = Vault.open(self.folder, self.secret)
            self.records, self.erased, self.blobs = {}, [], {}

        def teardown(self):
            self.reopen()
            self.agrees()
            self.vault.close()

        @rule(ids=st.lists(IDS, min_size=1, max_size=5), text=st.text(max_size=8))
        def save(self, ids, text):
            records = [replace(entry(id_).record, text=f"{next(numbers)} {text}") for id_ in ids]
            self.vault.commit(list(map(Entry, records)))
            self.records |= {record.id: record for record in records}

        @rule(id_=IDS)
        def remove(self, id_):
            self.vault.commit([Removal(id_)])
            self.records.pop(id_, None)

        @precondition(lambda self: self.records)
        @rule(place=st.integers(0, 5))
        def erase(self, place):
            id_ = list(self.records)[place % len(self.records)]
            self.vault.erase([id_])
            self.erased.append(self.records.pop(id_))
            self.blobs = {source: data for source, data in self.blobs.items() if source in self.records}

        @rule()
        def purge_a_little(self):
            self.vault.purge_some()

        @rule(source=IDS, data=st.binary(max_size=8))
        def put_blob(self, source, data):
            self.vault.put_blob(f"of {source}", data, [source])
            self.blobs[source] = data

        @rule(source=IDS)
        def drop_blob(self, source):
            self.vault.drop_blobs([f"of {source}"])
            self.blobs.pop(source, None)

        @rule()
        def change_passphrase(self):
            self.secret = f"passphrase {next(numbers)}"
            self.vault.change_secrets(self.secret, new_recovery_code())

        @rule()
        def reopen(self):
            self.vault.close()
            self.vault = Vault.open(self.folder, self.secret)
            assert self.vault.check() == []
            assert texts_on_disk(self.folder, self.secret).isdisjoint(record.text for record in self.erased)

        @precondition(lambda self: not self.vault.awaits_purge)
        @rule()
        def back_up(self):
            place = tmp_path / str(next(numbers))
            write_archive(self.vault, place / "backup")
            unpack_archive(place / "backup", place / "vault")
            with opened(place / "vault", self.secret) as restored:
                assert restored.entries == self.vault.entries

        @invariant()
        def agrees(self):
            assert [entry.record for entry in self.vault.entries.values()] == list(self.records.values())
            assert all(map(self.vault.was_erased, self.erased))
            assert not any(map(self.vault.was_erased, self.records.values()))
            assert {name[-1]: self.vault.get_blob(name) for name in self.vault.blobs} == self.blobs

    run_state_machine_as_test(Machine, settings=settings(max_examples=15, stateful_step_count=25))
