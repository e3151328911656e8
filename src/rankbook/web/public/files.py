"""The public pages as files: in a folder, or in a zip."""

import time
import zipfile
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from rankbook.club.book.club import the_club
from rankbook.club.database import snapshot
from rankbook.formats.saving import save
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.web.public import assets
from rankbook.web.public.pages import FOLDERS, PublicSite
from rankbook.web.shell.words import written_in
from rankbook.wording import spoken

# Every page carries this, which is how its file is known again. A list of the files would list the serial numbers.
_MARK = b'<meta name="generator" content="Rankbook">'
_MARK_WITHIN = 400


class Published(NamedTuple):
    pages: int
    removed: int


def site_files() -> dict[str, bytes]:
    """By path, of the book at one moment. There are none while nothing is public."""
    with snapshot(), written_in(spoken(the_club().language)):
        pages = {path: html.encode() for path, html in PublicSite().every_page()}
        return pages | assets.fixed() | assets.logo() if pages else {}


def site_zip() -> bytes:
    if not (files := site_files()):
        raise Refusal(Reason("publishing.nothing_public"))
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path, time.localtime()[:6])
            entry.external_attr = 0o100644 << 16  # or a web server could not read what is unpacked
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def publish(folder: Path) -> Published:
    """Writes the pages, and removes those of an earlier time that are no longer public. Other files are left alone."""
    files = {folder / path: content for path, content in site_files().items()}
    try:
        earlier = {page for name in FOLDERS for page in (folder / name).glob("*.html") if _is_ours(page)}
        if not (files or earlier):
            raise Refusal(Reason("publishing.nothing_public"))
        pages = {path for path in files if path.suffix == ".html"}
        if foreign := sorted(path for path in pages - earlier if path.exists()):
            raise Refusal(*(Note(Reason("publishing.not_ours"), Place(str(path))) for path in foreign))
        for path in earlier.union((folder / assets.FOLDER).glob("logo.*")).difference(files):
            path.unlink()
        for path, content in files.items():
            _write(path, content)
    except OSError as error:
        place = Place(str(error.filename or folder))
        raise Refusal(Note(Reason("cli.unwritable", cause=error.strerror or ""), place)) from error
    return Published(len(pages), len(earlier - pages))


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return _MARK in file.read(_MARK_WITHIN)


def _write(path: Path, content: bytes) -> None:
    """A visitor never meets half a page, and an unchanged one is not uploaded again."""
    if not (path.is_file() and path.read_bytes() == content):
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, content)
