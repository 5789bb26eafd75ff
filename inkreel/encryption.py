"""Sealing text with AES-256-GCM: a header, a 12-byte nonce, then the ciphertext with its tag."""

import secrets

_HEADER = b"INKREEL-SEAL-1\n"
_NONCE_BYTES = 12


def new_key() -> str:
    return secrets.token_hex(32)


def seal(text: str, key: str) -> bytes:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce = secrets.token_bytes(_NONCE_BYTES)
    return _HEADER + nonce + AESGCM(bytes.fromhex(key)).encrypt(nonce, text.encode(), _HEADER)


def unseal(content: bytes, key: str) -> str | None:
    """Return None if the content is damaged, or was sealed with another key."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    body = content.removeprefix(_HEADER)
    try:
        cipher = AESGCM(bytes.fromhex(key))
        return cipher.decrypt(body[:_NONCE_BYTES], body[_NONCE_BYTES:], _HEADER).decode()
    except (InvalidTag, ValueError):
        return None
