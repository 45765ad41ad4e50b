from contextlib import closing
from datetime import datetime

import lancedb

from storage.records import Message
from storage.rows import Entry
from storage.vault import Vault
from tests.support import PASSPHRASE

SAID_AT = "2025-03-01T19:00:00-08:00"


def entry(text, embedding=None):
    message = Message(id=text, text=text, at=datetime.fromisoformat(SAID_AT), conversation="c", role="user")
    return Entry(message, embedding)


def opened(folder, secret=PASSPHRASE):
    return closing(Vault.open(folder, secret))


def fill(folder, *texts):
    with opened(folder) as vault:
        for text in texts:
            vault.commit([entry(text)])


def stored(folder):
    with opened(folder) as vault:
        return list(vault.entries)


def raw_table(folder, name="recent-*"):
    [table] = folder.glob(f"generation-*/{name}.lance")
    return lancedb.connect(table.parent).open_table(table.stem)


def flip_byte(path, offset=None):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 if offset is None else offset] ^= 1
    path.write_bytes(data)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
