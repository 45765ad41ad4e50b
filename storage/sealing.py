"""AES-256-GCM boxes: a random 12-byte nonce, then the ciphertext and its tag."""

import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

NONCE_BYTES = 12
OVERHEAD_BYTES = NONCE_BYTES + 16


def new_key() -> bytes:
    return secrets.token_bytes(32)


def seal(key: bytes, plaintext: bytes, label: str) -> bytes:
    """`label` says where the box belongs. It is authenticated, so the box opens nowhere else."""
    nonce = secrets.token_bytes(NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, plaintext, label.encode())


def unseal(key: bytes, box: bytes, label: str) -> bytes | None:
    """None if the key or the label is wrong, or the box was altered."""
    if len(box) < OVERHEAD_BYTES:
        return None
    try:
        return AESGCM(key).decrypt(box[:NONCE_BYTES], box[NONCE_BYTES:], label.encode())
    except InvalidTag:
        return None
