"""Which encoding a file's text is in, where neither the file nor the user says."""

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CANDIDATES = (*UNICODE, "cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949")
"""Given every encoding that it knows, chardet takes a short list of names for a rare one."""


def guessed_encoding(data: bytes) -> str:
    """chardet names none for what is not text. That stays UTF-8, in which it is refused rather than garbled."""
    import chardet

    found = chardet.detect_all(data, ignore_threshold=True, include_encodings=_CANDIDATES, compat_names=False)
    # With one accent in a file, chardet finds Western and Cyrillic exactly as likely.
    return max(found, key=lambda each: (each["confidence"], each["encoding"] == "cp1252"))["encoding"] or "utf-8"
