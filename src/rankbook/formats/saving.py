"""Writing a file so that nobody meets half of it."""

import os
from pathlib import Path


def save(target: Path, data: bytes) -> None:
    if target.exists():
        target.open("ab").close()  # refuses one that is read-only, or on Windows open in Excel
    draft = target.with_name(f".rankbook-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # a USB stick may be pulled out the moment after
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
