"""The key hierarchy: a passphrase or a recovery code opens the master key, which opens the working keys."""

import base64
import hmac
import re
import secrets
import textwrap
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import Annotated

import msgspec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from msgspec import Meta, Struct

from storage.errors import VaultDamaged, WrongPassphrase
from storage.records import Message, Record, Title
from storage.rows import Tombstone
from storage.sealing import new_key, seal, unseal

FORMAT = 1
# A shorter id is another program's own count, which its other files repeat.
UNIQUE_ID_CHARACTERS = 16
# The passphrase, the recovery code or, as bytes, the master key that either has opened before.
Secret = str | bytes


class Argon2Cost(Struct, frozen=True):
    """Bounded, so that a forged key file cannot exhaust the machine."""

    memory_kib: Annotated[int, Meta(ge=64, le=2**21)]
    iterations: Annotated[int, Meta(ge=1, le=32)]
    lanes: Annotated[int, Meta(ge=1, le=8)]


COST = Argon2Cost(memory_kib=256 * 1024, iterations=4, lanes=4)


class Versioned(Struct, frozen=True):
    """What the key file of every format has."""

    format: int


class WrappedKeys(Versioned, frozen=True):
    """The contents of a key file."""

    vault: str
    generation: int
    salt: Annotated[bytes, Meta(min_length=16)]
    cost: Argon2Cost
    master_by_passphrase: bytes
    master_by_recovery_code: bytes
    working_keys: bytes


@dataclass(frozen=True)
class Keys:
    wrapped: WrappedKeys
    master: bytes = field(repr=False)
    data: bytes = field(repr=False)
    permanent: bytes = field(repr=False)

    def label(self, part: str) -> str:
        return _generation_label(self.wrapped, part)

    def next_generation(self) -> "Keys":
        """The same passphrase and recovery code, over a new data key."""
        following = msgspec.structs.replace(self.wrapped, generation=self.wrapped.generation + 1)
        data = new_key()
        box = seal(self.master, data + self.permanent, _generation_label(following, "keys"))
        return replace(self, wrapped=msgspec.structs.replace(following, working_keys=box), data=data)

    def with_secrets(self, passphrase: str, recovery_code: str) -> "Keys":
        """The next generation, under a new master key."""
        return _wrap(self.wrapped.vault, self.wrapped.generation, self.permanent, passphrase, recovery_code)

    def tombstones_of(self, record: Record) -> set[Tombstone]:
        """By the instant and by the wall clock, since a file may give either, and the machine may have travelled.

        What was imported is also known by its id, since a chat without times takes the date of its file.
        """
        marks: list[object] = [record.at.astimezone(UTC), record.at.replace(tzinfo=None)]
        is_imported_chat = isinstance(record, Message | Title) and record.origin.via == "imported"
        if is_imported_chat and len(record.id) >= UNIQUE_ID_CHARACTERS:
            marks.append(record.id)
        return {self._tombstone(record.kind, mark, record.text) for mark in marks}

    def ban_on(self, record: Record) -> Tombstone:
        """By the wording alone."""
        return self._tombstone(record.kind, None, record.text)

    def seal_draft(self, draft: bytes) -> bytes:
        """For what stays in RAM while the vault is locked. It opens after a change of passphrase too."""
        return seal(self._draft_key, draft, "draft")

    def unseal_draft(self, box: bytes) -> bytes | None:
        return unseal(self._draft_key, box, "draft")

    def _tombstone(self, *identity: object) -> Tombstone:
        return Tombstone(hmac.digest(self.permanent, msgspec.json.encode(identity), "sha256"))

    @property
    def proof(self) -> bytes:
        """Shows another process that its bearer can open the vault. It opens nothing itself."""
        return HKDF(SHA256(), length=32, salt=None, info=b"dormouse attach").derive(self.master)

    @property
    def _draft_key(self) -> bytes:
        return HKDF(SHA256(), length=32, salt=None, info=b"dormouse draft").derive(self.permanent)


def new_recovery_code() -> str:
    return "-".join(textwrap.wrap(base64.b32encode(secrets.token_bytes(20)).decode(), 4))


def create_keys(passphrase: str, recovery_code: str) -> Keys:
    return _wrap(secrets.token_hex(16), 0, new_key(), passphrase, recovery_code)


def is_recovery_code(wrapped: WrappedKeys, secret: Secret) -> bool:
    return isinstance(secret, str) and _master_by_code(wrapped, secret) is not None


def unwrap(wrapped: WrappedKeys, secret: Secret) -> Keys:
    master = (
        secret
        if isinstance(secret, bytes)
        else _master_by_code(wrapped, secret) or _master_by_passphrase(wrapped, secret)
    )
    if master is None:
        raise WrongPassphrase
    working = unseal(master, wrapped.working_keys, _generation_label(wrapped, "keys"))
    if working is None:
        raise WrongPassphrase if isinstance(secret, bytes) else VaultDamaged("its key files were altered")
    return Keys(wrapped, master, data=working[:32], permanent=working[32:])


def _wrap(vault: str, last_generation: int, permanent: bytes, passphrase: str, recovery_code: str) -> Keys:
    salt, master = secrets.token_bytes(16), new_key()
    by_passphrase = seal(_passphrase_key(passphrase, salt, COST), master, _master_label(vault))
    by_code = seal(_recovery_key(recovery_code, salt), master, _master_label(vault))
    wrapped = WrappedKeys(FORMAT, vault, last_generation, salt, COST, by_passphrase, by_code, b"")
    return Keys(wrapped, master, b"", permanent).next_generation()


def _master_by_passphrase(wrapped: WrappedKeys, passphrase: str) -> bytes | None:
    key = _passphrase_key(passphrase, wrapped.salt, wrapped.cost)
    return unseal(key, wrapped.master_by_passphrase, _master_label(wrapped.vault))


def _master_by_code(wrapped: WrappedKeys, code: str) -> bytes | None:
    return unseal(_recovery_key(code, wrapped.salt), wrapped.master_by_recovery_code, _master_label(wrapped.vault))


def _master_label(vault: str) -> str:
    return f"dormouse/{FORMAT}/{vault}/master"


def _generation_label(wrapped: WrappedKeys, part: str) -> str:
    return f"dormouse/{FORMAT}/{wrapped.vault}/{wrapped.generation}/{part}"


def _passphrase_key(passphrase: str, salt: bytes, cost: Argon2Cost) -> bytes:
    # Keyboards differ in whether they compose accents.
    composed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    kdf = Argon2id(salt=salt, length=32, iterations=cost.iterations, lanes=cost.lanes, memory_cost=cost.memory_kib)
    return kdf.derive(composed)


def _recovery_key(code: str, salt: bytes) -> bytes:
    """The code holds 160 random bits, so it needs no stretching. Case, spacing and look-alikes do not matter."""
    letters = re.sub("[^A-Z2-7]", "", code.upper().translate(str.maketrans("018", "OIB")))
    return HKDF(SHA256(), length=32, salt=salt, info=b"dormouse recovery code").derive(letters.encode())
