"""A backup under a passphrase: a heading line, a salt, a nonce, and the backup under AES-256-GCM with scrypt's key."""

import os
import unicodedata

from rankbook.model.reasons import Reason, Refusal

HEADING = b"Rankbook backup under a passphrase, format 1\n"
SHORTEST = 10
_SALT, _NONCE = 16, 12


def new_key(passphrase: str) -> str:
    """With its salt, as text. It locks later backups, so the passphrase itself need not be kept."""
    if len(passphrase.strip()) < SHORTEST:
        raise Refusal(Reason("backup.short_passphrase", least=SHORTEST))
    return ((salt := os.urandom(_SALT)) + _derived(passphrase, salt)).hex()


def locked(backup: bytes, key: str) -> bytes:
    """With no key, the backup as it is."""
    if not key:
        return backup
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    salted, nonce = bytes.fromhex(key), os.urandom(_NONCE)
    return HEADING + salted[:_SALT] + nonce + AESGCM(salted[_SALT:]).encrypt(nonce, backup, HEADING)


def unlocked(content: bytes, passphrase: str) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    if not passphrase:
        raise Refusal(Reason("backup.needs_passphrase"))
    rest = memoryview(content)[len(HEADING) :]
    salt, nonce, sealed = rest[:_SALT], rest[_SALT : _SALT + _NONCE], rest[_SALT + _NONCE :]
    try:
        return AESGCM(_derived(passphrase, bytes(salt))).decrypt(nonce, sealed, HEADING)
    except (InvalidTag, ValueError) as error:
        raise Refusal(Reason("backup.wrong_passphrase")) from error


def _derived(passphrase: str, salt: bytes) -> bytes:
    """At the cost that OWASP asks for. Another keyboard may compose an accent or a wide letter otherwise."""
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    return Scrypt(salt, 32, n=2**17, r=8, p=1).derive(unicodedata.normalize("NFKC", passphrase).strip().encode())
