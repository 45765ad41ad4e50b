"""A reader of Dormouse vaults, written from docs/security.md alone to show that the document suffices.

`python plain_reader.py HOME/vault` reads the passphrase from standard input and prints one record a line.
"""

import json
import sys
import unicodedata
from base64 import b64decode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import lancedb
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id


def open_box(key, box, label):
    return AESGCM(key).decrypt(box[:12], box[12:], label.encode("ascii"))


def read_key_file(vault_folder):
    files = (path.read_bytes().partition(b"\n") for path in vault_folder.glob("keys.*"))
    intact = (json.loads(line) for line, _, checksum in files if checksum == f"{sha256(line).hexdigest()}\n".encode())
    return max(intact, key=lambda keys: keys["generation"])


def unwrap_data_key(keys, passphrase, prefix):
    memory_kib, iterations, lanes = (keys["cost"][name] for name in ("memory_kib", "iterations", "lanes"))
    argon2 = Argon2id(b64decode(keys["salt"]), length=32, iterations=iterations, lanes=lanes, memory_cost=memory_kib)
    passphrase_key = argon2.derive(unicodedata.normalize("NFC", passphrase).encode())
    master_key = open_box(passphrase_key, b64decode(keys["master_by_passphrase"]), f"dormouse/1/{keys['vault']}/master")
    return open_box(master_key, b64decode(keys["working_keys"]), f"{prefix}/keys")[:32]


def read_head(folder, data_key, prefix):
    heads = []
    for name in ("head.a", "head.b"):
        with suppress(FileNotFoundError, InvalidTag, ValueError):  # ValueError: too short to hold a nonce
            heads.append(json.loads(open_box(data_key, (folder / name).read_bytes(), f"{prefix}/head")))
    head = max(heads, key=lambda head: head["commits"])
    for path, digest in head["files"].items():
        assert sha256((folder / path).read_bytes()).hexdigest() == digest, f"{path} has the wrong digest"
    return head


def read_committed_rows(folder, data_key, prefix, head):
    rows = []
    for table, last_commit in (("rows", head["folded"]), (f"recent-{head['folded']}", head["commits"])):
        for stored in lancedb.connect(folder).open_table(table).to_arrow().to_pylist():
            row_id, header, box = stored["id"], stored["box"][:24], stored["box"][24:]
            assert header == b"DMrw" + row_id + len(box).to_bytes(4, "big"), "a frame has the wrong header"
            row = json.loads(open_box(data_key, box, f"{prefix}/row/{row_id.hex()}"))
            if row["commit"] <= last_commit:
                rows.append(row | {"id": row_id})
    rows.sort(key=lambda row: row["position"])
    assert [row["position"] for row in rows] == list(range(head["rows"])), "a position is missing or repeated"
    digest = bytes(32)
    for row in rows:
        digest = sha256(digest + row["id"]).digest()
    assert digest == b64decode(head["digest"]), "the rows do not give the head's digest"
    return rows


def read_records(vault_folder, passphrase):
    keys = read_key_file(vault_folder)
    assert keys["format"] == 1, "not a vault of format 1"
    folder = vault_folder / f"generation-{keys['generation']}"
    prefix = f"dormouse/1/{keys['vault']}/{keys['generation']}"
    data_key = unwrap_data_key(keys, passphrase, prefix)
    records = {}
    for row in read_committed_rows(folder, data_key, prefix, read_head(folder, data_key, prefix)):
        match row["content"]:
            case {"type": "entry", "record": record}:
                records[record["id"]] = record  # A replaced key keeps its place in a dict.
            case {"type": "removal", "id": removed}:
                records.pop(removed, None)
            case {"type": "erasure", "ids": erased}:
                records = {id_: record for id_, record in records.items() if id_ not in erased}
    return list(records.values())


if __name__ == "__main__":
    for record in read_records(Path(sys.argv[1]), sys.stdin.readline().rstrip("\r\n")):
        print(json.dumps(record))
