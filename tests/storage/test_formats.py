"""A vault of each format that was ever released must open, whole. Never change or replace the files in formats/."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from storage.archive import unpack_archive
from storage.keys import FORMAT
from storage.log import LARGE_COMMIT
from storage.records import KINDS
from storage.rows import Embedding, Removal
from tests.storage.support import entry, fill, opened, purge
from tests.support import PASSPHRASE

HERE = Path(__file__).parent
SAMPLES = sorted(path.stem for path in HERE.glob("formats/*.dormouse"))
SECRETS = ("crème brûlée for format one", "ABCD-EFGH-IJKL-MNOP-QRST-UVWX-YZ23-4567")


def as_json(vault):
    return [json.loads(msgspec.json.encode(entry.record)) for entry in vault.entries.values()]


def expected_in(sample):
    return list(map(json.loads, (HERE / f"formats/{sample}.jsonl").read_bytes().splitlines()))


def without_newer_fields(value, old):
    if isinstance(value, dict) and isinstance(old, dict):
        return {name: without_newer_fields(value[name], old[name]) for name in value.keys() & old.keys()}
    return value


def test_every_format_and_every_kind_of_record_has_a_sample():
    assert {sample.partition("-")[0] for sample in SAMPLES} == {str(version + 1) for version in range(FORMAT)}
    assert {record["kind"] for sample in SAMPLES for record in expected_in(sample)} == set(KINDS)


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_format_opens_whole(tmp_path, sample, secret):
    unpack_archive(HERE / f"formats/{sample}.dormouse", folder := tmp_path / "vault")
    expected = expected_in(sample)
    with opened(folder, secret) as vault:
        for record, fields in zip(as_json(vault), expected, strict=True):
            assert without_newer_fields(record, fields) == fields
        assert vault.entries["m1"].embedding.passages == ((0, 4), (4, 9))
        assert vault.was_erased(entry("This was forgotten.").record)
        assert vault.get_blob("state") == b"a large object"
        assert [copy.path for copy in vault.copies] == ["/backups/first.dormouse"]
        assert vault.check() == []
        vault.commit([entry("It can be written to.")])


def test_a_reader_that_knows_only_the_documentation_opens_a_vault(folder):
    fill(folder, "forgotten", "Grüße, 京都", "removed", "erased last")
    with opened(folder) as vault:
        vault.erase(["forgotten"])
        purge(vault)
        vault.commit([entry(str(number)) for number in range(LARGE_COMMIT)])
        vault.commit([Removal("removed"), entry("7", Embedding("any", ((0, 1),), b"\0\1"))])
        vault.erase(["erased last"])
        expected = as_json(vault)
    command = [sys.executable, "-I", HERE / "plain_reader.py", folder]
    printed = subprocess.check_output(command, input=PASSPHRASE.encode())
    assert list(map(json.loads, printed.splitlines())) == expected
