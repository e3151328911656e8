"""Three books exchange files in any order, twice over, with corrections."""

from collections import Counter
from random import Random

import pytest

from rankbook.club.awards import issuing
from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.book import games
from rankbook.club.book.models import GameRow, PlayerRow
from rankbook.club.exchange.sending import send_event
from rankbook.club.fees.models import LedgerLine
from tests.club.book import TEACHER, load
from tests.exchange.books import BIRCH, MAPLE, UNION, event_id, take

NAMES = ("Ann Ash", "Bo Brook", "Cy Cole", "Di Dunn", "Ed Eng", "Flo Fay")
ROSTER = "name,rank,club\n" + "".join(f"{name},20k,{(MAPLE, BIRCH)[n % 2]}\n" for n, name in enumerate(NAMES))
EVENTS = {MAPLE: ("Spring Cup", "2025-03-01"), BIRCH: ("Autumn Cup", "2025-09-01")}


def hold(chance, name, day):
    rows = ["date,event,round,white,black,result"]
    for round in range(1, 4):
        order = chance.sample(NAMES, len(NAMES))
        for white, black in zip(order[::2], order[1::2], strict=True):
            rows.append(f"{day},{name},{round},{white},{black},{chance.choice(['1-0', '0-1'])}")
    load("\n".join(rows), roster=ROSTER, sport="go")
    issuing.issue_event(TEACHER, event_id(name))


def amend(chance, event):
    game = chance.choice(list(GameRow.objects.filter(event=event).order_by("id")))
    changes = {"void": not game.void} if chance.random() < 0.3 else {"result": game.result[::-1]}
    games.correct_game(TEACHER, game.id, **changes)
    issuing.follow_results(TEACHER, [line.certificate.id for line in pending().flagged])
    issuing.issue_event(TEACHER, event)
    if (standing := list(Certificate.objects.filter(event=event, revoked=None))) and chance.random() < 0.4:
        issuing.revoke(TEACHER, chance.choice(sorted(standing, key=lambda it: it.id)).id)


def view():
    rows = PlayerRow.objects.in_bulk()
    issued = Certificate.objects.values_list("serial", "player__name", "rank", "event__name", "revoked")
    played = GameRow.objects.filter(void=False).values_list("date", "round", "white__name", "black__name", "result")
    held = sorted((rows[id].name, str(each.held)) for id, each in holdings(rows.values()).items())
    return sorted(issued), sorted(played), held


@pytest.mark.parametrize("seed", range(2))
def test_all_end_with_the_same_certificates_each_billed_once(books, seed):
    chance, files, started = Random(seed), [], set()
    for host in chance.sample([MAPLE, BIRCH] * 3, 6):
        books.open(host)
        for file in chance.sample(files, min(len(files), chance.randrange(2))):
            take(file)
        name, day = EVENTS[host]
        if host in started:
            amend(chance, event_id(name))
        else:
            hold(chance, name, day)
            started.add(host)
        files.append(send_event(TEACHER, event_id(name)))

    views, billed = [], Counter()
    for book in (MAPLE, BIRCH, UNION):
        books.open(book)
        for file in chance.sample(files * 2, 2 * len(files)):
            take(file)
        views.append(view())
        for serial, amount in LedgerLine.objects.values_list("certificate__serial", "amount"):
            billed[serial] += amount
        waiting = pending()
        theirs = set(Certificate.objects.exclude(issuer="").values_list("event", flat=True))
        assert theirs.isdisjoint({*waiting.ready, *(line.event.id for line in waiting.flagged)})

    issued, _, held = views[0]
    assert views[0] == views[1] == views[2]
    assert [name for name, _ in held] == list(NAMES)
    assert {bool(revoked) for *_, revoked in issued} == {True, False}
    assert billed == Counter({serial: 0 if revoked else 1000 for serial, *_, revoked in issued})
