"""Several record books in one test: each takes its turn in the one database."""

from django.apps import apps
from django.db import connection

from rankbook.club.awards.issuing import issue_event
from rankbook.club.book.club import edit_club
from rankbook.club.book.lists import adopt_rulebook
from rankbook.club.book.models import EventRow
from rankbook.club.exchange.receiving import Replies, receive
from rankbook.club.exchange.sending import send_event
from rankbook.formats.exchange import read_letter
from rankbook.rulebooks import load_rulebook
from tests.club.awards import CHILDREN, SPRING
from tests.club.book import TEACHER, load

MAPLE, BIRCH, UNION = "Maple School", "Birch School", "Northern Go Union"


def tables():
    found = {}
    with connection.cursor() as cursor:
        for table in {model._meta.db_table for model in apps.get_models() if model.__module__.startswith("rankbook")}:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            found[table] = cursor.fetchall()
    return found


class Books:
    def __init__(self):
        adopt_rulebook(TEACHER, None, load_rulebook("cga"))
        self._blank, self._shelf, self._open = tables(), {}, None

    def open(self, name):
        now = self._shelf[self._open] = tables()
        with connection.cursor() as cursor:
            for table, rows in self._shelf.get(name, self._blank).items():
                if rows != now[table]:
                    quoted = connection.ops.quote_name(table)
                    cursor.execute(f"DELETE FROM {quoted}")
                    if rows:
                        cursor.executemany(f"INSERT INTO {quoted} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
        self._open = name
        edit_club(TEACHER, name=name, **({"kind": "association"} if name == UNION else {}))

    def restore(self, name, backup):
        """From what `tables` gave."""
        self.open("Another book")
        self._shelf[name] = backup
        self.open(name)

    def spring_cup(self):
        """Maple holds it and issues. Returns its file, and leaves Birch open with its own three children."""
        self.open(MAPLE)
        load(SPRING, roster=CHILDREN, sport="go")
        issue_event(TEACHER, event_id())
        file = send_event(TEACHER, event_id())
        self.open(BIRCH)
        load("name,rank\nCy Cole,20k\nEd Eng,3d\nFlo Fay,2d\n", "ours.csv", sport="go")
        return file


def event_id(name="Spring Cup"):
    return EventRow.objects.get(name=name).id


def take(file, **replies):
    """Returns the keys of what was said."""
    taken = receive(TEACHER, read_letter(file, "file.json"), "file.json", Replies(**{"trust": True} | replies))
    return [note.key for note in taken.notes]
