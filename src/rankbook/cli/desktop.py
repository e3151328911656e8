"""What the Start menu runs: the club in the browser, with no console. It is quit from the page."""

import ctypes
import locale
import secrets
import sys
import time
import traceback
import webbrowser
from contextlib import suppress
from pathlib import Path

import click
from django.core.files import locks

from rankbook.cli import prepare_process
from rankbook.cli.book import data_option
from rankbook.cli.serving import LOOPBACK, PORT, Server, port_option
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording import say
from rankbook.wording.languages import supported

LOG_FILE = "rankbook.log"
_LONGEST_LOG = 1_000_000
_SECONDS_TO_START = 600
"""An upgrade of a large book comes first."""
_ERROR_IN_FRONT = 0x10 | 0x10000
"""Windows' MB_ICONERROR and MB_SETFOREGROUND."""


@click.command()
@port_option(PORT)
@click.option("--locked-out", is_flag=True, help="Open the page on which the owner chooses a new password.")
@data_option
def start(port: int, locked_out: bool, data: Path) -> None:
    try:
        _start(data, port, "locked-out/" if locked_out else "")
    except Refusal as refusal:
        _show_failure(refusal)
    except OSError as error:
        _show_failure(Refusal(Reason("book.unwritable", folder=str(data), cause=error.strerror or str(error))))
    except Exception as error:
        traceback.print_exc()
        _show_failure(Refusal(Reason("serve.fault", kind=type(error).__name__, log=str(data / LOG_FILE))))


def _start(folder: Path, port: int, page: str) -> None:
    """The one that holds the lock serves, and leaves its address for any that are started after it.

    `page` is the path below that address that the browser opens.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    address, deadline = folder / "desktop.address", time.monotonic() + _SECONDS_TO_START
    with (folder / "desktop.lock").open("ab") as lock:
        while not locks.lock(lock, locks.LOCK_EX | locks.LOCK_NB):
            time.sleep(0.3)  # long enough for the other to have removed the address that a crash left
            with suppress(FileNotFoundError):
                if url := address.read_text("ascii"):
                    webbrowser.open(url + page)
                    return
            if time.monotonic() > deadline:
                raise Refusal(Reason("serve.never_started"))
        address.unlink(missing_ok=True)
        try:
            _serve(folder, port, address, page)
        finally:
            address.unlink(missing_ok=True)


def _serve(folder: Path, port: int, address: Path, page: str) -> None:
    log = folder / LOG_FILE
    is_long = log.exists() and log.stat().st_size > _LONGEST_LOG
    sys.stdout = sys.stderr = log.open("w" if is_long else "a", encoding="utf-8", buffering=1)
    try:
        server = Server(LOOPBACK, port)
    except Refusal:  # another program has the port, or Windows has reserved it
        server = Server(LOOPBACK, 0)
    try:
        server.open_book(folder, desktop_key=(key := secrets.token_urlsafe(24)))
    except Refusal as refusal:
        if refusal.reason.key != "book.damaged":
            raise

        from rankbook.club.opening import set_damaged_book_aside

        print(say(refusal, "en"))
        raise Refusal(Reason("serve.damaged", file=str(set_damaged_book_aside(refusal)))) from refusal

    from django.urls import reverse

    from rankbook.web.events.links import resume

    resume()
    address.touch(mode=0o600)
    address.write_text(first_page := server.url + reverse("setup:start", args=[key]), "ascii")
    server.run(first_page + page, has_window=False)


def _show_failure(refusal: Refusal) -> None:
    language = "en"
    if sys.platform == "win32":
        language = supported(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")) or "en"
    title, text = say(Reason("serve.not_started"), language), say(refusal, language)
    if sys.stderr:
        print(title, text, sep="\n", file=sys.stderr)
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _ERROR_IN_FRONT)
    sys.exit(2)


if __name__ == "__main__":
    prepare_process()
    start()
