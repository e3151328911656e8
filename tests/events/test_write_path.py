"""Pages, API, import and undo change an event by the same rules."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.awards.issuing import issue_event
from rankbook.club.book import events, games, undoing
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import adopt_rulebook
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, EventRow, GameRow
from rankbook.club.events import closing, drafts, rounds
from rankbook.club.events.models import PairedGame, PairingRow
from rankbook.club.publishing.families import family_of
from rankbook.model.games import Result
from rankbook.rulebooks import load_rulebook
from rankbook.web.family.facts import family_facts
from tests.club.book import TEACHER, id_of, load, march, play
from tests.events.hall import Hall
from tests.events.test_rounds import FOUR, refused
from tests.web.people import client_of
from tests.web.test_api import holder, post
from tests.web.test_imports import upload

pytestmark = pytest.mark.django_db
SIX = f"{FOUR}; Ed 13k; Flo 13k"
TWO_ROUNDS = "event,date,round,white,black,result\nOpen,2025-03-01,1,Ann,Bo,1-0\nOpen,2025-03-02,2,Bo,Ann,1-0\n"


def names(hall, table):
    return [hall.now.tournament.name(player) for player in table.players]


def by_api(event, white, black, result, **more):
    reply = post(holder(), {"event": event.name, "white": white, "black": black, "result": result, **more})
    return None if reply.status_code == 201 else reply.json()["reason"]


def by_page(event, white, black, result, client=None, **more):
    asked = {"event": event.id, "white": white, "black": black, "result": result, "date": march(1), "key": "k"}
    return (client or client_of("organiser")).post("/results/new/", asked | more)


def row(hall):
    return EventRow.objects.get(id=hall.id)


def span(name):
    return EventRow.objects.filter(name=name).values_list("first_day", "last_day").get()


@pytest.mark.parametrize("door", ["api", "api with its round", "page", "file", "undated file"])
def test_a_result_fills_its_table(door):
    hall = Hall(FOUR)
    white, black = names(hall, hall.release()[0])
    if door == "page":
        assert by_page(row(hall), white, black, "0-1").status_code == 302
    elif door.startswith("api"):
        assert by_api(row(hall), white, black, "0-1", date="2025-03-01", round=1 if "round" in door else None) is None
    else:
        day = "" if "undated" in door else "2025-03-01"
        load(f"event,date,round,white,black,result\nCup 1,{day},1,{white},{black},0-1\n")
    assert (hall.results(), GameRow.objects.count()) == (["0-1", "*"], 2)
    assert {(game.date, game.original) for game in GameRow.objects.all()} == {(march(1), None)}
    assert undoing.entries(game=hall.seats()[0].game).get().action == "audit.game_decided"


def test_a_table_takes_its_result_once_and_no_other():
    hall = Hall(FOUR)
    white, black = names(hall, hall.release()[0])
    game = {"event": "Cup 1", "date": "2025-03-01", "white": white, "black": black, "result": "1-0"}
    answers = [post(holder(), game, **key).json() for key in ({"Idempotency-Key": "a"},) * 2 + ({},)]
    assert {answer["id"] for answer in answers} == {hall.seats()[0].game}
    assert post(holder(), game | {"result": "0-1"}).json()["reason"] == "book.table_decided"
    assert (hall.results(), GameRow.objects.count()) == (["1-0", "*"], 2)


@pytest.mark.parametrize(("colours", "stays"), [("unknown", True), (None, False)])
def test_the_winner_is_the_same_whichever_player_is_named_first(colours, stays):
    hall = Hall(FOUR)
    table = hall.release()[0]
    white, black = names(hall, table)
    assert by_api(row(hall), black, white, "1-0", date="2025-03-01", colours=colours) is None
    (game,) = hall.seats()[0].games
    assert (game.points(table.black), game.white == table.white) == (1, stays)


def test_a_handicap_is_not_turned_round_in_silence():
    hall = Hall("Ann 15k; Bo 10k")
    hall.release()
    assert by_api(row(hall), "Ann", "Bo", "1-0", date="2025-03-01") == "book.handicap_turned"


@pytest.mark.parametrize(("round", "why"), [(None, "book.no_table"), (1, "book.seat_taken"), (2, "book.round_not_due")])
def test_a_game_that_has_no_table_does_not_spoil_a_round(round, why):
    hall = Hall(FOUR)
    first, second = (names(hall, table)[0] for table in hall.release())
    assert by_api(row(hall), first, second, "1-0", round=round, date="2025-03-01") == why
    with refused("book.seat_taken"):
        games.correct_game(TEACHER, hall.seats()[0].game, black=id_of(second))
    with refused("book.seat_taken"):
        load(f"event,date,round,white,black,result\nX,2025-03-01,1,{first},{second},1-0\n", events={0: hall.id})
    assert (hall.now.released, GameRow.objects.count()) == (1, 2)


def test_an_event_that_is_not_paired_here_takes_games_as_it_always_did():
    play("Ann-Bo 1-0, Ann-Bo 0-1, Ann-Cy 1-0", event="Blitz", round=1)
    play("Ann-Bo *, Ann-Bo 1-0", event="Blitz")
    assert GameRow.objects.count() == 5


def test_a_closed_event_takes_no_game_or_entry_at_any_door_until_it_is_reopened():
    hall = Hall(FOUR, rounds=1)
    hall.play()
    closing.close(TEACHER, hall.id)
    api, entry = holder(), f"/api/v1/events/{hall.id}/entries/{id_of('Ann')}"
    assert api.put(entry, {"rank": "1k"}, content_type="application/json").json()["reason"] == "day.closed"
    assert api.delete(entry).json()["reason"] == "day.closed"
    assert by_api(row(hall), "Ann", "Cy", "1-0", round=2, date="2025-03-01") == "book.event_closed"
    assert by_page(row(hall), "Ann", "Cy", "1-0", round=2).context["form"].errors
    with refused("book.event_closed"):
        load("event,date,round,white,black,result\nCup 1,2025-03-01,2,Ann,Cy,1-0\n")
    with refused("day.closed"):
        undoing.undo(TEACHER, undoing.entries(game=hall.seats()[0].game).get().id)
    assert games.correct_game(TEACHER, hall.seats()[0].game, result=Result.BLACK_WINS)
    assert GameRow.objects.count() == 2 and str(hall.now.tournament.rank(id_of("Ann"))) == "15k"
    reopened = api.patch(f"/api/v1/events/{hall.id}", {"finished": False}, content_type="application/json")
    assert reopened.json()["finished"] is False
    assert api.put(entry, {"rank": "14k"}, content_type="application/json").json()["rank"] == "14k"


def test_next_weeks_game_of_the_same_name_begins_another_event():
    play("Ann-Bo 1-0", event="Blitz", round=1)
    closing.close(TEACHER, EventRow.objects.get().id)
    play("Ann-Bo 1-0", day=8, event="Blitz", round=1)
    assert list(EventRow.objects.order_by("id").values_list("finished", "last_day")) == [
        (True, march(1)),
        (False, march(8)),
    ]


def test_an_imported_event_is_finished_while_all_its_results_are_in():
    load(TWO_ROUNDS)
    assert EventRow.objects.values_list("finished", "closed").get() == (True, False)
    more = load(TWO_ROUNDS + "Open,2025-03-03,3,Ann,Bo,*\n")
    assert not EventRow.objects.get().finished
    undoing.undo_import(TEACHER, more.source.id)
    assert EventRow.objects.get().finished and span("Open") == (march(1), march(2))
    load("event,date,white,black,result\nMondays,2025-03-01,Ann,Bo,1-0\n")
    assert not EventRow.objects.get(name="Mondays").finished


def test_a_game_for_a_finished_event_is_questioned_first():
    load(TWO_ROUNDS)
    client, event = client_of("organiser"), EventRow.objects.get()
    asked = by_page(event, "Ann", "Bo", "1-0", client).context
    assert ([doubt.key for doubt in asked["doubts"]], GameRow.objects.count()) == (["book.event_complete"], 2)
    assert by_page(event, "Ann", "Bo", "1-0", client, anyway=asked["stamp"]).status_code == 302
    assert GameRow.objects.count() == 3


def test_an_events_days_narrow_again():
    _, game = play("Ann-Bo 1-0, Cy-Di 1-0", event="Open")
    moved = games.correct_game(TEACHER, game, date=date(2026, 3, 1))
    assert span("Open") == (march(1), date(2026, 3, 1))
    undoing.undo(TEACHER, moved.id)
    assert span("Open") == (march(1), march(1))
    games.record_game(TEACHER, "Ann", "Bo", "1-0", event="Open", date=date(2026, 3, 1))
    assert EventRow.objects.filter(name="Open").count() == 2
    (late,) = play("Ann-Cy 1-0", day=9, event="Open")
    games.void_game(TEACHER, late)
    assert EventRow.objects.order_by("id")[0].last_day == march(1)


def test_a_postponed_event_leaves_its_old_days():
    event = events.create_event(TEACHER, "Open", start=march(1), end=march(2)).id
    events.edit_event(TEACHER, event, start=march(20), end=march(21))
    assert span("Open") == (march(20), march(21))


def test_no_door_takes_a_result_from_over_a_year_ahead():
    day = the_club().today() + timedelta(days=400)
    (game,) = play("Ann-Bo 1-0", event="Open")
    event = EventRow.objects.get()
    assert by_api(event, "Ann", "Bo", "1-0", date=str(day)) == "book.played_far_ahead"
    assert by_page(event, "Ann", "Bo", "1-0", date=day, anyway=f"{day} {event.id}").context["form"].errors
    with refused("book.played_far_ahead"):
        load(f"date,white,black,result\n{day},Ann,Bo,1-0\n")
    with refused("book.played_far_ahead"):
        games.correct_game(TEACHER, game, date=day)
    planned = games.record_game(TEACHER, "Ann", "Bo", "*", date=day).game.id
    with refused("book.played_far_ahead"):
        games.correct_game(TEACHER, planned, result=Result.DRAW)
    assert GameRow.objects.count() == 2


@pytest.mark.parametrize(("days", "why"), [(-40_000, "book.date_long_ago"), (30, "book.date_ahead")])
def test_an_unlikely_day_is_questioned_once_for_a_run_of_results(days, why):
    (game,) = play("Ann-Bo 1-0")
    client, day = client_of("organiser"), the_club().today() + timedelta(days=days)
    asked = {"event": "go", "white": "Ann", "black": "Bo", "result": "1-0", "date": day, "key": "k"}
    question = client.post("/results/new/", asked).context
    assert ([doubt.key for doubt in question["doubts"]], GameRow.objects.count()) == ([why], 1)
    onward = client.post("/results/new/", asked | {"anyway": question["stamp"]}, follow=True).context["form"]
    client.post("/results/new/", asked | {"key": "next", "sure": onward["sure"].value()})
    assert GameRow.objects.filter(date=day).count() == 2
    change = asked | {"event": GameRow.objects.get(id=game).event_id}
    assert client.post(f"/results/{game}/change/", change).context["doubt"].key == why


def test_only_a_result_that_stands_corrected_is_marked():
    def marked():
        return "Corrected</span>" in client.get("/results/").text

    hall, client = Hall(FOUR), client_of("organiser")
    hall.play()
    assert not marked()
    corrected = games.correct_game(TEACHER, hall.seats()[0].game, result=Result.BLACK_WINS)
    assert marked()
    undoing.undo(TEACHER, corrected.id)
    rounds.unpair(TEACHER, hall.id, 1)
    hall.release()
    assert not marked()


def test_undoing_a_recording_does_not_void_what_was_corrected_since():
    (game,) = play("Ann-Bo 1-0")
    recorded = undoing.entries(game=game).get()
    corrected = games.correct_game(TEACHER, game, komi=6.5)
    with refused("book.changed_since"):
        undoing.undo(TEACHER, recorded.id)
    undoing.undo(TEACHER, corrected.id)
    undoing.undo(TEACHER, recorded.id)
    assert GameRow.objects.get().void


def test_a_disputed_result_is_no_fact_in_the_standings_or_on_the_familys_page():
    def shown():
        (played,) = family_facts([family_of(table.white)])[0].children[0].events[0].games
        return played.result, [
            line["score"] for line in holder().get(f"/api/v1/events/{hall.id}/standings").json()["players"]
        ]

    hall = Hall("Ann 15k; Bo 15k")
    (table,) = hall.release()
    hall.report(table, "1-0", device="one")
    hall.report(table, "0-1", device="other")
    assert shown() == (None, [0, 0])
    hall.report(table, "1-0", seen="1-0")
    assert shown() == (Result("1-0"), [1, 0])


def test_a_release_is_one_line_of_the_log():
    hall = Hall(f"{FOUR}; Ed 13k")
    hall.draft()
    last = undoing.entries().first().id
    hall.release()
    assert [entry.action for entry in AuditEntry.objects.filter(id__gt=last)] == ["day.audit_released"]


@pytest.mark.parametrize("enters", ["before", "after"])
def test_unpairing_for_latecomers_seats_them_and_keeps_the_results(enters):
    hall = Hall(SIX)
    hall.play(winner=id_of("Bo"))
    played = {table.games for table in hall.seats()}
    if enters == "before":
        hall.enter("Gus 14k; Hal 12k")
    rounds.unpair(TEACHER, hall.id, 1)
    if enters == "after":
        hall.enter("Gus 14k; Hal 12k")
    hall.draft()
    now = hall.release()
    assert "Gus-Hal" in hall.chart(now) and GameRow.objects.count() == 4
    assert {(it.game, it.result) for it in now if it.is_decided} == {(game.id, game.result) for (game,) in played}


def test_a_draft_names_the_results_that_it_would_drop_and_whom_it_leaves_out():
    hall = Hall(SIX)
    hall.play()
    first, second, _ = hall.seats()
    rounds.unpair(TEACHER, hall.id, 1)
    hall.enter("Gus 14k")
    events.enter(TEACHER, hall.id, id_of("Gus"), confirmed=False)
    drafts.change_pairing(TEACHER, hall.id, hall.now.draft.version, 0, first.white, second.black)
    page = client_of("organiser").get(f"/events/{hall.id}/rounds/1/draft/").context
    assert [table["seat"].game for table in page["lost"]] == [first.game, second.game]
    assert [person.name for person in page["left_out"]] == ["Gus"]
    hall.draft(keep_changes=False)
    hall.release()
    assert hall.results() == ["1-0"] * 3


def test_a_pairing_holds_no_game_or_several():
    hall = Hall(FOUR)
    first, second = hall.release()
    PairedGame.objects.filter(game=second.game).update(pairing=PairingRow.objects.get(games=first.game), number=2)
    assert [[game.id for game in it.games] for it in hall.seats()] == [[first.game, second.game], []]


def test_a_release_asks_the_same_of_the_database_however_many_tables_it_has():
    def queries(day, players):
        hall = Hall("; ".join(f"{'Kid' if day == 1 else 'Pupil'} {name}ee 15k" for name in players), day=day)
        hall.draft()
        version = hall.now.draft.version
        with CaptureQueriesContext(connection) as asked:
            rounds.release(TEACHER, hall.id, 1, version)
        return len(asked)

    assert queries(1, [a + b for a in "ABCDEFGHIJ" for b in "lmnr"]) <= queries(2, "ABCDEFGHIJKLMNOPQR") + 2


def test_an_imported_event_with_certificates_warns_in_the_pages_and_still_serves_programs(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    header, line = "event,date,round,white,black,white_rank,black_rank,result\n", "Open,2025-03-01,{},{},15k,15k,1-0\n"
    sheet = header + "".join(line.format(round, "Ann,Bo") for round in range(1, 6))
    load(sheet)
    event, client, api = EventRow.objects.get(), client_of("organiser"), holder()
    assert issue_event(TEACHER, event.id)

    def warned(text):
        return [warning.key for warning in client.get(f"{upload(client, text)}match/").context["certified"]]

    assert (warned(sheet), warned(sheet + line.format(5, "Cy,Di"))) == ([], ["book.event_certified"])
    assert by_page(event, "Ann", "Bo", "1-0", client).context["doubts"][0].key == "book.event_complete"
    assert by_api(event, "Cy", "Di", "1-0", round=5, date="2025-03-02") is None
    entry = api.put(f"/api/v1/events/{event.id}/entries/{id_of('Cy')}", {"rank": "9k"}, content_type="application/json")
    assert (entry.status_code, EventRow.objects.get().games.count()) == (200, 6)


def test_a_closed_event_that_an_earlier_version_stored_can_be_renamed():
    hall = Hall(FOUR, rounds=1)
    hall.play()
    closing.close(TEACHER, hall.id)
    EventRow.objects.update(stored_setup={"system": "groups", "rounds": 1})
    reply = holder().patch(f"/api/v1/events/{hall.id}", {"name": "Heron Cup"}, content_type="application/json")
    assert (reply.status_code, row(hall).name) == (200, "Heron Cup")


def test_no_game_or_correction_begins_a_round_over_its_draft():
    hall = Hall(SIX)
    played, waiting, _ = hall.release()
    hall.report(played, "1-0")
    rounds.unpair(TEACHER, hall.id, 1)
    assert by_api(row(hall), *names(hall, waiting), "1-0", round=1, date="2025-03-01") == "book.round_in_draft"
    with refused("book.round_in_draft"):
        games.correct_game(TEACHER, played.game, void=False)
    hall.release()
    assert hall.results() == ["1-0", "*", "*"]
    with refused("book.round_not_due"):
        games.correct_game(TEACHER, played.game, round=4)
    undoing.undo(TEACHER, games.void_game(TEACHER, played.game).id)
    assert (hall.now.released, hall.results()) == (1, ["1-0", "*", "*"])


def test_a_merge_gives_nobody_two_games_in_a_round():
    hall = Hall(FOUR)
    one, other = hall.release()
    with refused("book.merge_same_round"):
        merge_players(TEACHER, one.white, other.white)
    games.void_game(TEACHER, one.game)
    merge_players(TEACHER, one.white, other.white)
    assert holder().get(f"/api/v1/events/{hall.id}/standings").status_code == 200


def test_a_forfeit_that_nobody_was_asked_about_is_a_warning_at_every_door():
    hall = Hall(FOUR)
    one, other = hall.release()
    hall.report(one, "+/-")
    hall.report(other, "1-0")
    hall.draft()
    serious = client_of("organiser").get(f"/events/{hall.id}/rounds/2/draft/").context["serious"]
    assert [(it.reason.key, it.players) for it in serious] == [("entries.forfeit_open", (one.black,))]
    paired = holder().post(f"/api/v1/events/{hall.id}/rounds", {"round": 2}, content_type="application/json")
    (warning,) = paired.json()["warnings"]
    assert hall.now.tournament.name(one.black) in warning
