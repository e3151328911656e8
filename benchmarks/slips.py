"""Slips and letters for every household of a large school: `python benchmarks/slips.py FOLDER`.

FOLDER holds the book that `big_book.py` makes. It is copied, and every family link in the copy is withdrawn first.
The letters are only put in the outbox: nothing is sent.
"""

import argparse
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from rankbook.club.opening import open_book
from rankbook.web.settings import web_settings


@contextmanager
def timed(what: str) -> Iterator[None]:
    from rankbook.club.book import operation
    from rankbook.club.book.lock import write_lock

    held = [0.0]

    @contextmanager
    def watched_lock() -> Iterator[Any]:
        began = time.perf_counter()
        with write_lock() as club:
            yield club
        held.append(time.perf_counter() - began)

    start, cpu = time.perf_counter(), time.process_time()
    with patch.object(operation, "write_lock", watched_lock):
        yield
    took = f"{time.perf_counter() - start:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"
    print(f"{what}: {took}; the write lock was held for at most {max(held):.2f} s at a time")


def measure() -> None:
    from django.test import Client

    from rankbook.club.accounts.models import User
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.letters.models import Letter
    from rankbook.club.publishing.models import FamilyLink
    from rankbook.club.publishing.site import edit_site

    edit_site(COMMAND_LINE, address="https://school.example.org/go/", families=True)
    FamilyLink.objects.all().delete()
    (owner := Client(headers={"Host": "127.0.0.1"})).force_login(User.objects.get(username="owner"))
    owner.get("/families/")
    with timed("Making the links and the slips"):
        page = owner.post("/families/slips/", follow=True).text
    print(f"{page.count('data:image/png'):,} slips, in a page of {len(page) / 1e6:.1f} MB")

    os.environ |= {"RANKBOOK_SMTP_URL": "smtp+plain://127.0.0.1", "RANKBOOK_MAIL_FROM": "club@example.org"}
    with timed("The preview of a letter to all members"):
        page = owner.get(url := "/families/write/?to=members").text
    with timed("Putting the letters in the outbox"):
        owner.post(url, {"act": "send", "stamp": page.partition('name="stamp" value="')[2][:64]})
    print(f"{Letter.objects.count():,} letters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        open_book(shutil.copytree(parser.parse_args().folder, Path(scratch) / "book"), more_settings=web_settings)
        measure()
