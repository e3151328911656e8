"""Data keeps opening: the signed files that each release wrote are taken by another book."""

import zipfile

import pytest

from rankbook.club.advice.returned import returned_advice, send_part
from rankbook.club.awards.champions import Rated, enter_ratings, entered_ratings
from rankbook.club.book.models import EntryRow, GameRow
from rankbook.club.exchange.association import send_ratings
from rankbook.club.exchange.sending import send_entry_list
from tests.club.awards import states
from tests.club.book import TEACHER, id_of
from tests.exchange.books import BIRCH, UNION, Books, event_id, take
from tests.exchange.test_files import open_event
from tests.promises.kept import EXCHANGE_FILES, RELEASES


def write_exchange_files(path):
    """One of each kind, for `freeze`. Needs an empty book, and a transaction."""
    books = Books()
    files = {"event": books.spring_cup()}
    take(files["event"])
    files["entries"] = send_entry_list(TEACHER, "Autumn Cup", [id_of("Cy Cole"), id_of("Ed Eng")])
    books.open(UNION)
    take(files["event"])
    enter_ratings(TEACHER, event_id(), {id_of("Ed Eng"): Rated(260, 12)})
    files |= {"ratings": send_ratings(TEACHER, BIRCH), "advice": send_part(TEACHER, BIRCH)}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.json", content)


@pytest.mark.parametrize("path", sorted(RELEASES.glob(f"*/{EXCHANGE_FILES}")), ids=lambda path: path.parent.name)
def test_each_kind_of_file_is_taken(db, path):
    Books().open(BIRCH)
    with zipfile.ZipFile(path) as archive:
        files = {name.removesuffix(".json"): archive.read(name) for name in archive.namelist()}

    take(files["event"])
    assert states(event_id()) == {"Ann Ash": "issued 15k", "Cy Cole": "issued 18k", "Bo Ash": "issued 20k"}
    assert GameRow.objects.count() == 7

    take(files["ratings"])
    assert entered_ratings(event_id()) == {id_of("Ed Eng"): Rated(260, 12)}

    take(files["advice"])
    (advice,) = returned_advice()
    assert (advice.sender, id_of("Cy Cole") in advice.part.children) == (UNION, True)

    take(files["entries"], event=(autumn := open_event()))
    entered = {row.player.name: str(row.rank) for row in EntryRow.objects.filter(event=autumn)}
    assert entered == {"Cy Cole": "18k", "Ed Eng": "3d"}
