"""Files that a web host stores and cannot read. `family.js` opens the same format in a browser.

A sealed file is a heading, a nonce, and under AES-256-GCM: four bytes of length, the content as gzip, and zeros up to
the next whole block. Nearly every page and certificate fits one block, so their sizes say nothing either.
"""

import gzip
import hashlib
import hmac

HEADING = b"Rankbook sealed 1\n"
BLOCK = 2**15
FOLDER = "family"
_NONCE, _TAG, _LENGTH = 12, 16, 4


def derived(purpose: str, secret: str) -> bytes:
    """A key or a name. Secrets are random and long, so they need no slow derivation."""
    return hmac.digest(secret.encode(), purpose.encode(), hashlib.sha256)


def path_of(secret: str) -> str:
    return f"{FOLDER}/{derived('name', secret).hex()[:32]}.bin"


def key_of(secret: str) -> bytes:
    return derived("key", secret)


def sealed(content: bytes, key: bytes) -> bytes:
    """The nonce is a keyed digest of what is encrypted: an unchanged file stays the same, and no other shares it."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    packed = gzip.compress(content, 4, mtime=0)
    plain = len(packed).to_bytes(_LENGTH) + packed
    plain += bytes(-(len(HEADING) + _NONCE + len(plain) + _TAG) % BLOCK)
    nonce = hmac.digest(derived("nonce", key.hex()), packed, hashlib.sha256)[:_NONCE]
    return HEADING + nonce + AESGCM(key).encrypt(nonce, plain, HEADING)


def opened(file: bytes, key: bytes) -> bytes | None:
    """None under any other key."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    rest = file[len(HEADING) :]
    try:
        plain = AESGCM(key).decrypt(rest[:_NONCE], rest[_NONCE:], HEADING)
    except (InvalidTag, ValueError):
        return None
    return gzip.decompress(plain[_LENGTH : _LENGTH + int.from_bytes(plain[:_LENGTH])])
