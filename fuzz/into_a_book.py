"""Fuzzes what a record book takes from outside: exchange files, or backups with and without a passphrase.

    pip install atheris
    python fuzz/into_a_book.py exchange -max_total_time=120 -timeout=20
    python fuzz/into_a_book.py backups -max_total_time=120 -timeout=20

An exchange file is changed and then signed again, so that it reaches the book, whose pages must still open. Input may
be refused; anything else that is raised is a fault, and so is a changed backup that its passphrase still unlocks.
"""

import io
import json
import sys
import tempfile
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import atheris
from mutating import mutated

FOLDER = tempfile.TemporaryDirectory()
SUBJECTS = ["rankbook.formats.exchange", "rankbook.club.exchange", "rankbook.club.backups"]

with atheris.instrument_imports(include=SUBJECTS):
    from rankbook.club.opening import open_book

    open_book(Path(FOLDER.name), create=True)

    from django.db import transaction

    from rankbook.club import backups
    from rankbook.club.awards.holdings import holdings
    from rankbook.club.awards.issuing import issue_event
    from rankbook.club.awards.printing import register
    from rankbook.club.awards.status import event_awards
    from rankbook.club.book.club import edit_club
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.lists import adopt_rulebook
    from rankbook.club.book.models import EventRow, PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE as US
    from rankbook.club.book.records import book_record
    from rankbook.club.events.closing import event_report
    from rankbook.club.events.planning import plan_event
    from rankbook.club.exchange import association, sending
    from rankbook.club.exchange.models import Sent
    from rankbook.club.exchange.receiving import Replies, receive
    from rankbook.formats import exchange, native
    from rankbook.formats.reading import read_sources
    from rankbook.formats.source import Source
    from rankbook.model.events import Setup, System
    from rankbook.model.reasons import Refusal
    from rankbook.rulebooks import load_rulebook
    from rankbook.wording import say

CHILDREN = "name,rank,club,born\nAnn Ash,20k,Maple,2014\nBo Ash,20k,Maple,\nEd Eng,3d,Birch,2011\n"
GAMES = "date,event,round,white,black,result\n" + "".join(
    f"2025-03-01,Spring Cup,{round},{game}\n"
    for round, game in enumerate(("Ann Ash,Bo Ash,1-0", "Ann Ash,Ed Eng,1-0", "Bo Ash,Ed Eng,0-1"), 1)
)
SECRET, PASSPHRASE = exchange.new_secret(), "three plain words"


def hold_an_event() -> int:
    record = read_sources([Source.of(GAMES)], Source.of(CHILDREN))
    (event,) = apply_import(US, record, ["games.csv"], Choices(sport="go")).events.values()
    issue_event(US, event)
    return event


def signed(body: dict) -> bytes:  # type: ignore[type-arg]
    body.pop("signature", None)
    with suppress(KeyError, TypeError):
        body["sender"]["key"] = exchange.public_key(SECRET)
    try:
        return exchange.signed(body, SECRET)
    except UnicodeError:
        return b""


@cache
def samples() -> tuple[list[bytes], int]:
    """Another book's three kinds of file with every default written out, and an event of ours for its entries."""
    with transaction.atomic():
        edit_club(US, name="Maple", kind="association")
        files = [sending.send_event(US, hold_an_event())]
        children = list(PlayerRow.objects.values_list("id", flat=True))
        files.append(sending.send_entry_list(US, "Autumn Cup", children))
        ratings = {"ratings": [{"event": str(Sent.objects.earliest("id").uid), "rating": 226, "games": 12}]}
        files.append(sending.send_back(US, "Birch", sending.RATINGS, {children[-1]: ratings}))
        transaction.set_rollback(True)
    whole = [exchange.read_letter(file, "").model_dump_json().encode() for file in files]
    return whole, plan_event(US, "Autumn Cup", sport="go", setup=Setup(System.GROUPS, 3)).pk


def take(content: bytes) -> None:
    letter = exchange.read_letter(content, "file.json")
    for note in receive(US, letter, "file.json", Replies(trust=True, event=samples()[1])).notes:
        say(note)


def exchange_file(data: bytes) -> None:
    choices, files = atheris.FuzzedDataProvider(data), samples()[0]
    sample, is_revision = choices.PickValueInList([files[0], *files]), choices.ConsumeBool()
    body = mutated(sample, choices)
    exchange.read_letter(content := signed(body), "file.json")
    with transaction.atomic():
        if is_revision or sample is files[-1]:
            take(signed(json.loads(files[0]) | {"signed_at": "2020-01-01T00:00:00Z"}))
        take(content)
        for event in EventRow.objects.all():
            with suppress(Refusal):
                event_report(event)
            event_awards(event.id)
        holdings(PlayerRow.objects.all())
        association.schools()
        register()
        native.write(book_record())
        transaction.set_rollback(True)


@cache
def a_backup() -> tuple[dict[str, bytes], bytes]:
    hold_an_event()
    backups._derived = cache(backups._derived)  # type: ignore[assignment]  # a key takes half a second, on purpose
    backups.dump(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return members, backups.locked(file.getvalue(), backups.new_key(PASSPHRASE))


def backup(data: bytes) -> None:
    choices, (members, locked) = atheris.FuzzedDataProvider(data), a_backup()
    if choices.ConsumeIntInRange(0, 3) == 0:
        at = choices.ConsumeIntInRange(len(backups.HEADING) + 16, len(locked))  # after the salt, which makes the key
        changed = locked[:at] + choices.ConsumeBytes(2) + locked[at + choices.PickValueInList([1, 2, len(locked)]) :]
        backups.unlocked(changed, PASSPHRASE)
        assert changed == locked
        return
    name = choices.PickValueInList([*(name for name in members if members[name]), *["manifest.json"] * 9])
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for member, content in (members | {name: json.dumps(mutated(members[name], choices))}).items():
            archive.writestr(member, content)
    path = backups.take_upload(file.getvalue(), "club.backup", "")
    try:
        with backups.opened_backup(path) as opened, transaction.atomic():
            opened.contents()
            opened.load()
            transaction.set_rollback(True)
    finally:
        path.unlink()


def try_one(data: bytes) -> None:
    try:
        TRY(data)
    except Refusal as refusal:
        say(refusal)


if __name__ == "__main__":
    TRY = {"exchange": exchange_file, "backups": backup}[sys.argv.pop(1)]
    adopt_rulebook(US, None, load_rulebook("cga"))
    atheris.Setup([*sys.argv, "-len_control=0", "-max_len=64"], try_one)
    atheris.Fuzz()
