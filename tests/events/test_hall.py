"""The hall's pages poll: what is unchanged costs little, and whatever changes shows at the next poll."""

import re
import socket
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from rankbook.club.book.cache import replay_worker
from rankbook.club.book.games import Submission, correct_game, record_game, record_games
from rankbook.club.book.models import AuditEntry
from rankbook.club.book.players import edit_player
from rankbook.club.book.preview import stakes, stakes_of_wins
from rankbook.club.book.privacy import erase_player
from rankbook.club.book.undoing import undo
from rankbook.club.events import attendance, planning, rounds
from rankbook.club.events.closing import close
from rankbook.model.events import System
from rankbook.model.games import Result
from rankbook.web import hosting
from rankbook.web.events import board, showing
from tests.club.book import TEACHER, as_in_a_server, new_list
from tests.events.hall import Hall, entrants
from tests.web.people import client_of

pytestmark = pytest.mark.django_db


class Screen:
    """Polls as a page does, and keeps what it was last sent."""

    def __init__(self, url, client=None):
        self.url, self.client = url, client or Client()
        self.seen = re.search('data-seen="(.+?)"', self.client.get(url).text)[1]

    def ask(self, **tap):
        send = self.client.post if tap else self.client.get
        reply = send(self.url, tap, headers={"X-Seen": self.seen, "HX-Request": "true"})
        self.seen = reply.get("X-Seen", self.seen)
        return reply

    def tap(self, seat, result="1-0", **more):
        return self.ask(**{"game": seat.game, "result": result, "seen": "*"} | more)

    def is_told_nothing_changed_ahead_of_django(self):
        request = f"GET {self.url} HTTP/1.1\r\nHost: hall\r\nx-seen: {self.seen}\r\nAccept: */*\r\n\r\n"
        showing._stamps_during.cache_clear()  # a moment has passed
        if answer := showing.answer_unchanged(request.encode()):
            self.seen = re.search(r"X-Seen: (\S+)", answer.decode())[1]
        return bool(answer)


def child(hall, player):
    return Screen(f"/hall/{hall.now.managed.hall_key}/{player}/")


def volunteer(hall):
    return Screen(f"/hall/results/{hall.now.managed.volunteer_key}/")


def tables_in(reply):
    return [int(game) for game in re.findall(r'<form[^>]* id="game-(\d+)"', reply.text)]


@pytest.fixture
def readings(monkeypatch):
    """Each time that the hall reads the whole event."""
    found, read = [], showing.state_of
    monkeypatch.setattr(showing, "state_of", lambda event: found.append(event) or read(event))
    return found


def test_an_unchanged_poll_is_one_query_and_taps_do_not_read_the_event_again(readings):
    hall = Hall(entrants(6))
    first, second, _ = hall.release()
    own, other, helper = child(hall, first.white), child(hall, second.white), volunteer(hall)
    wall, players = (Screen(f"/hall/{hall.now.managed.hall_key}/{view}") for view in ("wall/", ""))
    with CaptureQueriesContext(connection) as queries:
        assert all(it.is_told_nothing_changed_ahead_of_django() for it in (own, helper, wall, players))
    assert len(queries) == 4
    screens = own, other, helper, wall, players
    assert {it.ask().status_code for it in screens} == {204}
    volunteer(hall).tap(first)
    assert [it.is_told_nothing_changed_ahead_of_django() for it in screens] == [False, True, False, True, True]
    assert [it.ask().status_code for it in screens] == [200, 204, 200, 204, 204]
    assert readings == [hall.id]


def test_a_board_lists_only_the_first_of_many_missing_tables(monkeypatch):
    monkeypatch.setattr(board, "_MOST_JUMPS", 2)
    hall = Hall(entrants(8))
    first, *others = hall.release()
    helper = volunteer(hall)
    for seat, listed, more in ((first, others[:2], True), (others[0], others[1:], False)):
        jumps = re.search("one-line.+", helper.tap(seat).text)[0]
        assert (re.findall(r"#game-(\d+)", jumps), "…" in jumps) == ([str(it.game) for it in listed], more)


def test_a_tap_is_sent_its_own_table_and_those_that_others_entered():
    hall = Hall(entrants(8))
    seats = hall.release()
    one, other = volunteer(hall), volunteer(hall)
    organiser = Screen(f"/events/{hall.id}/rounds/1/", client_of("organiser"))
    assert tables_in(one.tap(seats[0], key="a")) == [seats[0].game]
    assert tables_in(one.tap(seats[0], key="a")) == [seats[0].game]
    assert tables_in(other.tap(seats[1])) == [seats[0].game, seats[1].game]
    assert "day-table disputed" in other.tap(seats[0], "0-1").text
    assert tables_in(organiser.ask()) == [seats[0].game, seats[1].game]
    organiser.tap(seats[0], "0-1", seen="1-0")
    assert (tables_in(reply := one.ask()), "disputed" in reply.text) == ([seats[0].game, seats[1].game], False)
    one.seen = "0.nonsense-²"
    assert len(tables_in(one.ask())) == 4


@pytest.mark.parametrize("system", [System.GROUPS, System.SWISS, System.KNOCKOUT])
def test_what_follows_the_taps_equals_what_is_read_afresh(system):
    hall = Hall(entrants(4), system, rounds=None if system is System.KNOCKOUT else 5)
    hall.play()
    seats, key = hall.release(), hall.now.managed.hall_key
    views = [
        "",
        "wall/",
        "wall/?show=tables",
        "wall/?show=standings",
        *(f"{id}/" for id in hall.now.tournament.entries),
    ]

    def pages():
        return [Client().get(f"/hall/{key}/{view}", headers={"X-Seen": "."}).text for view in views]

    taps = [(seat, "1-0", "*", "phone") for seat in seats] + [(seats[0], "0-1", "*", "other")]
    for seat, result, seen, device in [*taps, (seats[0], "0-1", "1-0", "laptop"), (seats[0], "*", "0-1", "laptop")]:
        before = pages()
        screens = [Screen(f"/hall/{key}/{view}") for view in views]
        assert {it.ask().status_code for it in screens} == {204}
        hall.report(seat, result, seen=seen, device=device)
        followed = pages()
        for it, old, new in zip(screens, before, followed, strict=True):
            assert old == new or not it.is_told_nothing_changed_ahead_of_django()
        showing._latest.cache_clear()
        assert before != followed == pages()


@pytest.mark.parametrize(("system", "sport"), [(System.GROUPS, "go"), (System.SWISS, "chess")])
def test_a_new_round_shows_as_it_is_read_afresh(system, sport):
    hall = Hall(entrants(4, sport), system, sport=sport)
    seats = hall.release()
    phones = [child(hall, player) for seat in seats for player in seat.players]
    for seat in seats:
        hall.report(seat, "1-0")
    hall.release()
    followed = [it.ask().text for it in phones]
    showing._latest.cache_clear()
    assert followed == [Client().get(it.url, headers={"X-Seen": "."}).text for it in phones]


DOORS = {
    "a program's result": lambda hall, seat: record_game(TEACHER, seat.white, seat.black, "1-0", event=hall.id),
    "a correction": lambda hall, seat: correct_game(TEACHER, seat.game, result="0-1"),
    "a rename": lambda hall, seat: edit_player(TEACHER, seat.black, name="Zed New"),
    "an erasure": lambda hall, seat: erase_player(TEACHER, seat.black),
    "unpairing": lambda hall, seat: rounds.unpair(TEACHER, hall.id, 1),
}


@pytest.mark.parametrize("door", DOORS)
def test_every_door_shows_at_the_next_poll(door):
    hall = Hall(entrants(4))
    seat = hall.release()[0]
    screens = child(hall, seat.white), volunteer(hall), Screen(f"/hall/{hall.now.managed.hall_key}/wall/?show=tables")

    def shown():
        return [re.sub('value="\\w{64}"', "", it.client.get(it.url, headers={"X-Seen": "."}).text) for it in screens]

    before = shown()
    DOORS[door](hall, seat)
    assert not any(it.is_told_nothing_changed_ahead_of_django() for it in screens)
    assert [it.ask().status_code for it in screens] == [200] * 3
    assert all(old != new for old, new in zip(before, shown(), strict=True))


def test_an_undone_tap_and_a_replaced_link_show_at_the_next_poll():
    hall = Hall(entrants(4))
    seat = hall.release()[0]
    helper = volunteer(hall)
    assert "day-table done" in helper.tap(seat).text
    undo(TEACHER, AuditEntry.objects.latest("id").id)
    assert (len(tables_in(reply := helper.ask())), "day-table done" in reply.text) == (2, False)
    planning.renew_key(TEACHER, hall.id, "volunteer_key")
    assert (helper.is_told_nothing_changed_ahead_of_django(), helper.ask().status_code) == (False, 404)


def test_what_a_win_brings_follows_ratings_that_catch_up(monkeypatch):
    hall = Hall(entrants(4, "chess"), System.SWISS, sport="chess")
    as_in_a_server(monkeypatch)
    hall.play()
    phone = child(hall, hall.release()[0].white)
    replay_worker.catch_up()
    assert not phone.is_told_nothing_changed_ahead_of_django()
    followed = phone.ask().text
    showing._latest.cache_clear()
    assert followed == Client().get(phone.url, headers={"X-Seen": "."}).text


def test_what_a_win_brings_follows_a_tap_that_corrects_an_earlier_round():
    hall = Hall(entrants(4, "chess"), System.SWISS, sport="chess")
    hall.play()
    earlier, _ = hall.seats()
    hall.release()
    phones = [child(hall, player) for player in earlier.players]
    hall.report(earlier, "0-1", seen="1-0")
    assert not any(it.is_told_nothing_changed_ahead_of_django() for it in phones)
    followed = [it.ask().text for it in phones]
    showing._latest.cache_clear()
    assert followed == [Client().get(it.url, headers={"X-Seen": "."}).text for it in phones]


def test_after_a_restart_the_wall_gets_the_code_of_the_new_network(settings):
    settings.NETWORK_URL = "http://192.168.1.20:8000"
    wall = Screen(f"/hall/{Hall(entrants(2)).now.managed.hall_key}/wall/", Client(headers={"Host": "localhost"}))
    assert wall.is_told_nothing_changed_ahead_of_django()
    settings.NETWORK_URL = "http://192.168.7.3:8000"
    showing._latest.cache_clear()
    showing._watches.clear()
    assert (wall.is_told_nothing_changed_ahead_of_django(), wall.ask().status_code) == (False, 200)


def test_a_replaced_link_is_not_kept_going_by_the_mark_of_a_page_that_works():
    hall = Hall(entrants(2))
    old = volunteer(hall)
    planning.renew_key(TEACHER, hall.id, "volunteer_key")
    stamp, _, _ = volunteer(hall).seen.partition(".")
    old.seen = f"{stamp}.{old.seen.partition('.')[2]}"
    assert (old.is_told_nothing_changed_ahead_of_django(), old.ask().status_code) == (False, 404)


@pytest.mark.parametrize("rules", ["egf", "igs", "glicko2", "sca", "fide"])
def test_the_wins_of_a_round_are_worth_what_each_is_alone(rules):
    rating_list, sport = new_list(rules), "chess" if rules in ("sca", "fide") else "go"
    hall = Hall(entrants(6, sport), System.SWISS, sport=sport, time_control="60+30")
    hall.play()
    games = [seat.games[0] for seat in hall.release()]
    together = stakes_of_wins(rating_list, games)
    for it in games:
        alone = stakes(rating_list, *it.players, handicap=it.handicap, komi=it.komi, time_control=it.time_control)
        assert [together[id].after.rating for id in it.players] == [won.after.rating for won, *_ in alone.by_player()]


def test_the_days_operations_ask_as_much_whatever_the_size(monkeypatch):
    as_in_a_server(monkeypatch, long_replays=True)

    def counts(day, size):
        hall, found = Hall(entrants(2), day=day), []

        def count(work):
            with CaptureQueriesContext(connection) as queries:
                work()
            found.append(len(queries))

        count(lambda: hall.enter(entrants(size).replace("Lee", f"L{'eo'[day - 1] * 4}")))
        count(lambda: attendance.check_in_all(TEACHER, hall.id, present=False))
        count(lambda: attendance.check_in_all(TEACHER, hall.id, present=True))
        count(hall.release)
        phones = [f"/hall/{hall.now.managed.hall_key}/{id}/" for id in hall.now.tournament.entries]
        Client().get(phones[0])
        count(lambda: Client().get(phones[-1]))
        helper, seats = volunteer(hall), hall.seats()
        count(lambda: helper.tap(seats[0]))
        count(lambda: rounds.unpair(TEACHER, hall.id, 1))
        count(hall.release)
        waiting = hall.now.tournament.missing_results()
        batch = [Submission(it.white, it.black, Result.DRAW, {}, hall.id) for it in waiting[::2]]
        count(lambda: record_games(TEACHER, batch))
        count(lambda: close(TEACHER, hall.id, unplayed=frozenset(it.id for it in waiting)))
        return found

    small, large = counts(1, 18), counts(2, 50)
    assert [max(more - less, 3) for less, more in zip(small, large, strict=True)] == [3] * len(small)


@contextmanager
def served(work=lambda environ: None, answer_at_once=lambda request: None):
    """Gives the server, and what sends a request on a new connection."""

    def hello(environ, start_response):
        work(environ)
        start_response("200 OK", [("Content-Length", "2")])
        return [b"hi"]

    def ask(method="GET", path="/hall/", **headers):
        phone = phones.enter_context(closing(HTTPConnection(*listener.getsockname(), timeout=30)))
        phone.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        return phone

    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as phones:
        server = hosting.waitress_server(hello, answer_at_once, listener)
        (serving := threading.Thread(target=server.run, daemon=True)).start()
        try:
            yield server, ask
        finally:
            phones.close()
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
            serving.join()


def test_a_crowd_that_keeps_its_connections_shuts_nobody_out():
    with served() as (server, ask):
        replies = [ask().getresponse() for _ in range(server.adj.connection_limit + 20)]
        assert {reply.read() for reply in replies} == {b"hi"}
    assert 0 < sum(not reply.will_close for reply in replies) < server.adj.connection_limit / 2


def test_a_tap_does_not_wait_behind_the_polls():
    go_on = threading.Event()
    with served(lambda environ: environ["REQUEST_METHOD"] == "GET" and go_on.wait(60)) as (_, ask):
        polls = [ask(X_Seen="a.b") for _ in range(40)]
        try:
            assert ask("POST", X_Seen="a.b").getresponse().read() == b"hi"
        finally:
            go_on.set()
        assert {(it.read(), it.will_close) for it in map(HTTPConnection.getresponse, polls)} == {(b"hi", True)}


def test_an_answer_at_once_reaches_a_new_connection_and_one_that_was_kept():
    def unchanged(request):
        return showing._UNCHANGED.format("a.b").encode() if b"/same" in request else None

    with served(answer_at_once=unchanged) as (_, ask):
        assert ask(path="/same").getresponse().status == 204
        kept = ask()
        assert kept.getresponse().read() == b"hi"
        kept.request("GET", "/same")
        assert kept.getresponse().status == 204
