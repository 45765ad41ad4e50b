from contextlib import closing
from datetime import datetime

import lancedb

from storage import keyfiles
from storage.frames import frames_in, unframed
from storage.keys import unwrap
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


def texts_on_disk(folder, secret=PASSPHRASE):
    """Of every row in the folder that the present keys open, superseded ones too. There must be no older generation."""
    keys = unwrap(keyfiles.read(folder), secret)
    assert [path.name for path in folder.glob("generation-*")] == [f"generation-{keys.wrapped.generation}"]
    assert not keyfiles.is_switching(folder)
    rows = (unframed(frame, keys) for data in contents(folder).values() for frame in frames_in(data))
    return {row.content.record.text for row in rows if row and isinstance(row.content, Entry)}


def purge(vault):
    while vault.awaits_purge:
        vault.purge_some()


def flip_byte(path, offset=None):
    data = bytearray(path.read_bytes())
    data[len(data) // 2 if offset is None else offset] ^= 1
    path.write_bytes(data)


def ruin_rows(folder, is_doomed, secret=PASSPHRASE, most=None):
    """Flips a bit in the rows whose content `is_doomed`, of which there must be one."""
    keys = unwrap(keyfiles.read(folder), secret)
    doomed = [
        (path, data.index(frame.data))
        for path, data in contents(folder).items()
        for frame in frames_in(data)
        if (row := unframed(frame, keys)) and is_doomed(row.content)
    ]
    assert doomed
    for path, start in doomed[:most]:
        flip_byte(path, start + 50)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.parent.name != "run"}
