import pytest

from assistant import Filter, LocalAssistant, load_settings, repair, restore
from storage.errors import VaultError
from storage.rows import Entry
from tests.storage.support import contents, raw_table, ruin_rows
from tests.support import PASSPHRASE, texts


def ruin_rows_of(folder, record_id):
    ruin_rows(folder, lambda content: isinstance(content, Entry) and content.record.id == record_id)


def test_a_lost_message_is_listed_and_its_fact_is_kept(assistant, sleep_on, home):
    sleep_on("I keep hens.", "I grow leeks.", "I play chess.")
    lost = assistant.memory.browse(Filter("leeks", "message"))[0]
    assistant.close()
    ruin_rows_of(home / "vault", lost.id)
    before = contents(home / "vault")

    report = repair(PASSPHRASE)
    assert contents(home / "vault") == before
    assert (report.gaps[0].after.text, report.gaps[0].before.text) == ("I keep hens.", "I play chess.")
    assert (report.lost_ids, texts(report.restated)) == ((lost.id,), ["I grow leeks."])
    restore(report.home, PASSPHRASE, replace=True)
    with LocalAssistant.open(load_settings(), PASSPHRASE) as repaired:
        records = {record.id: record for record in repaired.memory.export()}
        assert all(source in records for record in records.values() for source in record.sources)
        assert list(repaired.sleep.run())[-1].pending == 0
        assert texts(repaired.memory.browse(Filter(kind="fact"))) == ["I keep hens.", "I grow leeks.", "I play chess."]


def test_nothing_is_lost_with_both_heads_or_a_replayed_row(assistant, home):
    assistant.memory.remember("I keep hens.")
    assistant.close()
    table = raw_table(home / "vault")
    table.add(table.to_arrow())
    for head in home.rglob("head.?"):
        head.unlink()
    report = repair(PASSPHRASE)
    assert (report.records, report.gaps, report.end_is_known) == (2, (), False)


def test_it_goes_over_no_other_vault(vault):
    taken = repair(PASSPHRASE).home
    assert repair(PASSPHRASE).home != taken
    with pytest.raises(VaultError, match="left alone"):
        repair(PASSPHRASE, taken)
