import re
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
from django.test import Client
from django.urls import reverse

from rankbook.club.accounts.tokens import create_token
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book import ratings
from rankbook.club.book.club import the_club
from rankbook.club.book.events import edit_event
from rankbook.club.book.games import correct_game
from rankbook.club.book.households import set_membership
from rankbook.club.book.lists import adopt_rulebook, create_list
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, EventRow, RatingList
from rankbook.club.book.players import add_player, edit_player
from rankbook.club.book.undoing import undo
from rankbook.club.events.planning import replan_event, under_way
from rankbook.club.events.results import ReportedResult
from rankbook.club.events.state import state_of
from rankbook.club.lessons import classes, teaching
from rankbook.club.lessons.classes import TaughtClass, rename_class
from rankbook.model.events import Setup, Sport, System
from rankbook.model.games import Result
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from rankbook.web.public.people import EventNames
from tests.club.book import TEACHER
from tests.events.test_cups import refusal_of
from tests.events.test_pages import texts
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
OWLS = TaughtClass("Owls")


def owls(count, sport="go"):
    def strength(n):
        return {"rank": Rank.at(-20 + 2 * n)} if sport == "go" else {"rating": 1900 + n}

    return [add_player(TEACHER, f"Owl {n}", school_class="Owls", sport=sport, **strength(n)).id for n in range(count)]


def begin(came, sport=Sport.GO, **terms):
    return teaching.start_lesson(TEACHER, OWLS, "Owls lesson", came, sport=sport, **terms)


def playing(event):
    return state_of(event).tournament.missing_results()


def tap(event, game, result="1-0", seen="*"):
    report = ReportedResult(game.id, Result(result), Result(seen), f"{game.id} {result}", "phone")
    teaching.take_result(TEACHER, event, report, decides=True)


def a_week_ago(event):
    day = the_club().today() - timedelta(days=7)
    edit_event(TEACHER, event, start=day, end=day)


def test_whoever_finishes_plays_again_and_nobody_has_two_games_at_once():
    event, random = begin(came := owls(7)), Random(1)
    assert begin(came) == event
    assert [game.handicap for game in playing(event)] == [2, 2, 2]
    for _ in range(10):
        tap(event, random.choice(playing(event)))
        seated = [player for game in playing(event) for player in game.players]
        assert len(seated) == len(set(seated)) == 6
        assert sorted(game.table for game in playing(event)) == [1, 2, 3]


@pytest.mark.parametrize(("size", "stones"), [(19, 8), (13, 3), (9, 2)])
def test_a_small_board_takes_fewer_stones(size, stones):
    weakest, *_, strongest = owls(5)
    [game] = playing(begin([weakest, strongest], size=size))
    assert (game.black, game.handicap) == (weakest, stones)


@pytest.mark.parametrize("door", ["board", "log", "correction"])
def test_clearing_a_result_takes_back_the_game_that_it_began(door):
    event = begin(owls(5))
    before = playing(event)
    tap(event, before[0])
    assert playing(event) != before
    if door == "board":
        tap(event, before[0], "*", seen="1-0")
    elif door == "log":
        undo(TEACHER, AuditEntry.objects.get(action="audit.game_decided").id)
    else:
        correct_game(TEACHER, before[0].id, result=Result.UNFINISHED)
    assert [game.id for game in playing(event)] == [game.id for game in before]
    tap(event, before[0], "0-1")
    assert len(playing(event)) == 2


def test_attendance_follows_latecomers_mistaken_ticks_and_those_who_go_home():
    *early, late = owls(4)
    event = begin(early)
    [odd], [game] = teaching.waiting(state_of(event)), playing(event)
    teaching.set_attendance(TEACHER, event, [late])
    second = playing(event)[1]
    assert set(second.players) == {odd, late}
    teaching.set_attendance(TEACHER, event, [], [game.white, odd])
    teaching.cancel_game(TEACHER, event, second.id)
    tap(event, game)
    assert [set(it.players) for it in playing(event)] == [{game.black, late}]
    teaching.end_lesson(TEACHER, event)
    assert not playing(event)
    assert classes.attendance(OWLS.lessons())[event] == {*game.players, late}


def test_the_next_lesson_ends_the_last_and_has_new_opponents():
    first = begin(came := owls(4), size=9)
    met = {frozenset(game.players) for game in playing(first)}
    a_week_ago(first)
    for game in playing(first):
        tap(first, game)
    assert not playing(first)
    assert under_way() == []
    teaching.end_lesson(TEACHER, first)
    second = begin(came)
    assert second != first
    a_week_ago(second)
    assert [line.total for line in classes.register(OWLS, list(OWLS.lessons()), the_club().today())] == [2] * 4
    for game in playing(second):
        tap(second, game)
    third = begin(came)
    assert EventRow.objects.get(id=second).closed
    others = {frozenset(game.players) for event in (second, third) for game in state_of(event).tournament.games}
    assert others - met


def test_a_latecomer_takes_part_in_a_round_that_is_cancelled_and_paired_again():
    *early, late = owls(3)
    event = begin(early)
    teaching.set_attendance(TEACHER, event, [late])
    teaching.cancel_game(TEACHER, event, playing(event)[0].id)
    assert set(teaching.waiting(state_of(event))) == {*early, late}


def test_a_lesson_that_was_started_by_mistake_leaves_no_attendance():
    event = begin(came := owls(4))
    teaching.set_attendance(TEACHER, event, [], came)
    teaching.end_lesson(TEACHER, event)
    assert not OWLS.lessons().exists()


@pytest.mark.parametrize("system", ["lesson", "keizer"])
def test_a_program_pairs_and_places(system):
    api = Client(headers={"Authorization": f"Bearer {create_token('Program')}"})

    def send(method, path, **body):
        reply = getattr(api, method)(f"/api/v1/{path}", body, content_type="application/json")
        assert reply.status_code < 300, reply.json()
        return reply.json()

    event = send("post", "events", name="Mondays", sport="go", system=system)["id"]
    for player in owls(4):
        send("put", f"events/{event}/entries/{player}")
    for round in (1, 2):
        paired = send("post", f"events/{event}/rounds", round=round)
        assert (len(paired["games"]), paired["warnings"]) == (2, [])
        for game in playing(event):
            send(
                "post",
                "games",
                white=f"Owl {game.white - player + 3}",
                black=f"Owl {game.black - player + 3}",
                result="1-0",
                event="Mondays",
            )
    assert not playing(event)
    assert len(api.get(f"/api/v1/events/{event}/standings").json()["players"]) == 4
    assert client_of("organiser").get(reverse("events:current", args=[event]), follow=True).status_code == 200


def test_a_lesson_without_a_game_keeps_its_attendance():
    event = begin(came := owls(1))
    teaching.end_lesson(TEACHER, event)
    assert classes.attendance(OWLS.lessons()) == {event: set(came)}


def five_rounds(event):
    teaching.set_paused(TEACHER, event, paused=True)
    for round in range(2, 7):
        for game in playing(event):
            tap(event, game, "1-0" if game.white < game.black else "0-1")
        teaching.pair_waiting(TEACHER, event, round)
    for game in playing(event):
        teaching.cancel_game(TEACHER, event, game.id)


def as_a_swiss(event):
    edit_event(TEACHER, event, setup=replace(EventRow.objects.get(id=event).setup, system=System.SWISS))


def test_five_wins_in_a_lesson_earn_no_certificate():
    adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    five_rounds(event := begin(came := owls(2)))
    assert verdicts_of(came) == []
    assert refusal_of(replan_event, TEACHER, event, setup=Setup(System.SWISS)) == "lesson.stays"
    as_a_swiss(event)
    assert any(verdict.certificate for verdict in verdicts_of(came))


def test_a_lesson_is_rated_and_gives_no_norm(tmp_path):
    rules = tmp_path / "small.toml"
    rules.write_text(re.sub(r"(?m)^(participants) = \d+", r"\1 = 4", load_rulebook("sca").text))
    academy = create_list(TEACHER, "Academy", load_rulebook(str(rules)), sport="chess")
    came = owls(4, "chess")
    five_rounds(event := begin(came, Sport.CHESS, time_control="60+30"))
    lines = ratings.listings(academy, came).values()
    assert [(line.games, line.norms or ()) for line in lines] == [(5, ())] * 4
    as_a_swiss(event)
    assert any(line.norms for line in ratings.listings(academy, came).values())


def test_a_class_is_its_name_across_schools_without_those_who_left():
    one, _, gone = (add_player(TEACHER, f"Kid {it}", school_class="Owls", school=it).id for it in "ABC")
    set_membership(TEACHER, [gone], "left")
    today = the_club().today()
    assert classes.classes(today) == {OWLS: 2}
    assert [row.id for row in TaughtClass("owls", "A").pupils(today)] == [one]


def test_a_merge_and_its_undo_carry_the_attendance():
    [twin], kept = owls(1), add_player(TEACHER, "Olive Owl", school_class="Owls").id
    event = begin([twin])
    merge_players(TEACHER, twin, kept)
    assert classes.attendance(OWLS.lessons())[event] == {kept}
    undo(TEACHER, AuditEntry.objects.get(action="audit.player_merged").id)
    assert classes.attendance(OWLS.lessons())[event] == {twin}


def test_the_pages_and_the_halls_links_show_every_game_that_is_going_on():
    came, teacher = owls(5), client_of("organiser")
    start = reverse("lessons:start") + "?class=Owls"
    assert teacher.post(start, {"sport": "go", "size": 9}).context["form"].errors
    tables = teacher.post(start, {"came": came, "sport": "go", "size": 9}).url
    assert teacher.get(start).url == tables
    assert teacher.get(reverse("events:current", args=[OWLS.lessons().get().id])).url == tables
    state = state_of(event := OWLS.lessons().get().id)
    game, helper = playing(event)[0], reverse("hall:volunteer", args=[state.managed.volunteer_key])
    Client().post(helper, {"game": game.id, "result": "1-0", "seen": "*"})
    going_on = sorted(it.id for it in playing(event))
    assert {it.round for it in playing(event)} == {1, 2}
    wall = reverse("hall:wall", args=[state.managed.hall_key]) + "?show=tables"
    for board in (teacher.get(tables), Client().get(helper)):
        assert sorted(map(int, re.findall(r'id="game-(\d+)" class="day-table"', board.text))) == going_on
    assert sorted(it["seat"].game for it in Client().get(wall).context["tables"]) == going_on
    pages = [reverse(f"events:{name}", args=[event]) for name in ("show", "hall", "settings", "entries", "finish")]
    pages += [reverse("hall:child", args=[state.managed.hall_key, player]) for player in came]
    pages += [reverse("lessons:index"), reverse("lessons:register") + "?class=Owls", reverse("events:new")]
    assert {teacher.get(page).status_code for page in pages} == {200}
    assert teacher.get(reverse("lessons:index")).context["rows"] == [(OWLS, len(came), OWLS.lessons().get())]
    teacher.post(reverse("lessons:roll", args=[event]), {"seen": came, "came": came[1:]})
    assert set(state_of(event).present) == set(came[1:])


def test_a_renamed_class_keeps_its_pupils_its_register_and_its_list():
    came = [add_player(TEACHER, f"Kid {it}", school_class="Owls", school=it, rating=1000).id for it in "AB"]
    add_player(TEACHER, "Kid C", school_class="Wrens")
    own = create_list(TEACHER, "Ours", load_rulebook("elo"), school_class="owls")
    tap(event := begin(came, Sport.CHESS), playing(event)[0])
    today, teacher, hawks = the_club().today(), client_of("organiser"), TaughtClass("Hawks")
    assert refusal_of(rename_class, TEACHER, OWLS, "wrens") == "lesson.name_taken"
    register = teacher.post(reverse("lessons:rename") + "?class=Owls", {"name": "Hawks"}, follow=True)
    assert [line.total for line in register.context["lines"]] == [1, 1]
    assert classes.classes(today) == {hawks: 2, TaughtClass("Wrens"): 1}
    assert RatingList.objects.get(name="Ours").school_class == "Hawks"
    assert [line.games for line in ratings.listings(own, came).values()] == [1, 1]
    assert refusal_of(begin, came) == "lesson.no_such_class"
    assert teacher.get(reverse("results:log")).status_code == 200
    undo(TEACHER, AuditEntry.objects.get(action="lesson.audit_renamed").id)
    assert (OWLS.lessons().get().id, list(hawks.lessons())) == (event, [])
    assert RatingList.objects.get(name="Ours").school_class == "Owls"


def test_a_class_whose_pupils_have_moved_joins_their_new_register():
    event = begin(came := owls(2))
    edit_player(TEACHER, came[0], school_class="OWLS")
    assert classes.classes(the_club().today()) == {TaughtClass("OWLS"): 2}
    for player in came:
        edit_player(TEACHER, player, school_class="Hawks")
    hawks = rename_class(TEACHER, OWLS, "Hawks")
    assert classes.classes(the_club().today()) == {hawks: 2}
    assert hawks.lessons().get().id == event


def test_the_printed_tables_are_those_going_on_and_the_public_name_hides_the_class():
    event = begin(owls(5))
    tap(event, playing(event)[0])
    state, sheet = state_of(event), texts(client_of("organiser").get(reverse("lessons:sheet", args=[event])))
    assert sorted(re.findall(r"Owl \d", sheet)) == sorted(
        state.tournament.name(player) for game in playing(event) for player in game.players
    )
    assert "Owls" not in EventNames([]).screened(state.managed.event).name


def test_a_second_teacher_is_told_that_their_ticks_were_not_taken():
    begin(came := owls(3))
    teacher, start = client_of("organiser"), reverse("lessons:start") + "?class=Owls"
    told = [len(teacher.post(start, {"came": it}, follow=True).context["messages"]) for it in (came, came[1:])]
    assert told == [0, 1]


def test_a_cancelled_game_does_not_return_while_its_players_have_another():
    event = begin(owls(4))
    teaching.cancel_game(TEACHER, event, playing(event)[0].id)
    teaching.pair_waiting(TEACHER, event, 2)
    assert refusal_of(undo, TEACHER, AuditEntry.objects.get(action="audit.game_voided").id) == "lesson.still_playing"


def test_a_lesson_of_the_whole_club_does_not_take_its_guests_to_have_come():
    *members, guest = owls(3)
    set_membership(TEACHER, [guest], "guest")
    form = client_of("organiser").get(reverse("lessons:start")).context["form"]
    assert {row.id: is_ticked for row, is_ticked, _ in form.rows()} == dict.fromkeys(members, True) | {guest: False}
    assert [line.pupil.id for line in classes.register(TaughtClass(), [], the_club().today())] == members


def test_a_visitor_named_for_a_lesson_that_has_begun_is_not_dropped_in_silence():
    begin(came := owls(2))
    add_player(TEACHER, "Vic Visitor")
    typed = {"came": came, "visitor": "Vic Visitor"}
    assert list(
        client_of("organiser").post(reverse("lessons:start") + "?class=Owls", typed, follow=True).context["messages"]
    )
