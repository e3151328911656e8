"""Serial numbers: sixty random bits, so that knowing one tells nothing of another."""

import re
import secrets
import unicodedata

# Crockford's base 32, which has no letters that read as digits.
_SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")


def new_serial() -> str:
    return tidy_serial("".join(secrets.choice(_SYMBOLS) for _ in range(12)))


def tidy_serial(typed: str) -> str:
    """As it is printed, however it was typed. The public page's script does the same."""
    bare = re.sub("[^0-9A-Z]", "", unicodedata.normalize("NFKC", typed[:100]).upper()).translate(_MISREAD)
    return "-".join(re.findall(".{1,4}", bare[-12:]))
