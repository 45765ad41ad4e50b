"""Flips each byte of a vault, and cuts and deletes each file. Each must be named, and repair must save the rest."""

import os
import shutil
from collections import Counter

from assistant import VaultDamaged, repair
from storage.frames import frames_in
from tests.faults.operations import open_in
from tests.storage.support import contents
from tests.support import PASSPHRASE

# Repairing takes ten times as long as checking, so it follows every so many flips.
FLIPS_BETWEEN_REPAIRS = 20


def damage_everywhere(original, scratch, stride=1):
    home, counts = shutil.copytree(original, scratch / "damaged"), Counter()
    with open_in(home) as assistant:
        records = assistant.memory.export()
    for path, data in contents(home / "vault").items():
        harms = [
            ("bytes flipped", data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
            for at in range(0, len(data), stride)
        ]
        harms += [("files cut short", data[:size]) for size in (0, len(data) // 2, len(data) - 1)]
        for number, (kind, harmed) in enumerate([*harms, ("files deleted", None)]):
            path.unlink() if harmed is None else path.write_bytes(harmed)
            assert any(path.name in problem for problem in _problems(home, records)), (path, kind, number)
            counts[kind] += 1
            if kind != "bytes flipped" or number % FLIPS_BETWEEN_REPAIRS == 0:
                _repair(home, scratch / "repaired", records, _rows_in(data) - _rows_in(harmed or b""))
                counts["repairs"] += 1
        path.write_bytes(data)
    return counts


def _problems(home, records):
    try:
        with open_in(home) as assistant:
            assert assistant.memory.export() == records
            return assistant.vault.check()
    except VaultDamaged as error:
        return error.damage


def _repair(home, into, records, ruined_rows):
    os.environ["DORMOUSE_HOME"] = str(home)
    before = contents(home)
    report = repair(PASSPHRASE, str(into))
    assert contents(home) == before
    assert sum(gap.rows for gap in report.gaps) == len(ruined_rows)
    with open_in(into) as assistant:
        assert assistant.vault.check() == []
        saved = assistant.memory.export()
    assert {record.text for record in saved} <= {record.text for record in records}
    assert ruined_rows or saved == records
    shutil.rmtree(into)


def _rows_in(data):
    return set(frames_in(data))
