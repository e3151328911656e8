"""Writing a file so that nobody meets half of it."""

import os
from collections.abc import Iterable
from pathlib import Path


def save(target: Path, data: bytes | Iterable[bytes]) -> None:
    """A large file can be given piece by piece."""
    if target.exists():
        target.open("ab").close()  # refuses one that is read-only, or on Windows open in Excel
    draft = target.with_name(f".rankbook-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())  # a USB stick may be pulled out the moment after
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
