import json
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import pytest

from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.importing.plan import Choices
from rankbook.club.book.models import AuditEntry, EventRow
from rankbook.club.book.players import edit_player
from rankbook.club.book.undoing import undo, undo_import
from rankbook.club.events import attendance, entries, planning, rounds, sections
from rankbook.club.events.sections import SectionEdit
from rankbook.model.events import Section, System
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER, id_of, march
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
FOUR = "Ann 1500; Bo 1450; Cy 1200; Di 1100"


def chess(players, *names, **details):
    return Hall(players, System.DUTCH, sport="chess", sections=names, **details)


def placed(hall):
    tournament = hall.now.tournament
    return [tournament.entries[player].section for player in sorted(tournament.entries, key=tournament.name)]


def move(hall, names, section):
    return sections.move_entries(TEACHER, hall.id, [*map(id_of, names.split())], section)


def keys(notes):
    return [note.key for note in notes]


def test_players_go_to_the_first_section_that_takes_them_and_follow_a_new_rank():
    hall = Hall("Ann 25k; Bo 15k; Cy 2d", sections=["20k-11k", "Open"], novices_apart=True)
    assert placed(hall) == ["Novice", "20k-11k", "Open"]
    notes = entries.edit_entry(TEACHER, hall.id, id_of("Ann"), rank=Rank.parse("18k"))
    assert (placed(hall)[0], keys(notes)) == ("20k-11k", ["sections.followed"])


def test_novices_rejoin_the_others():
    hall = Hall("Ann 25k; Bo 15k", novices_apart=True)
    planning.replan_event(TEACHER, hall.id, novices_apart=False)
    assert (placed(hall), hall.now.managed.event.sections) == (["", ""], [])


@pytest.mark.parametrize("names", [("Juniors", "Seniors"), ("U10", "U14"), ("U10", "Open"), ("U900", "U1000")])
def test_nobody_is_paired_while_the_limits_leave_somebody_unplaced(names):
    hall = chess(FOUR, *names)
    assert (placed(hall), keys(hall.notes)[-1]) == ([""] * 4, "sections.unplaced")
    with pytest.raises(Refusal, match=r"sections\.unplaced"):
        hall.draft()
    move(hall, "Ann Di", names[0])
    move(hall, "Bo Cy", names[1])
    assert hall.chart(hall.draft()) == ["Ann-Di", "Bo-Cy"]


def test_the_limits_place_a_player_once_the_year_of_birth_is_known():
    hall = chess(FOUR, "U10", "U14")
    year = hall.now.tournament.first_day.year
    for name, age in (("Ann", 10), ("Bo", 11), ("Cy", 15)):
        edit_player(TEACHER, id_of(name), born=str(year - age))
    assert keys(move(hall, "Ann Bo Cy Di", None)) == ["sections.moved", "sections.limits_undecided"]
    assert placed(hall) == ["U10", "U14", "", ""]
    assert keys(move(hall, "Cy", "U14")) == ["sections.moved", "standings.too_old"]


def test_a_list_can_name_a_section_and_an_unknown_one_is_asked_about():
    hall = Hall("name,rank,section; Bo,9k,evening; Cy,9k,Night", sections=["Morning", "Evening"])
    assert placed(hall) == ["Evening", ""] and "sections.not_listed" in keys(hall.notes)


def test_new_limits_move_those_whom_limits_placed_and_a_new_name_keeps_its_players():
    hall = chess(FOUR, "Under 1400", "Open")
    move(hall, "Di", "Open")
    edits = [SectionEdit(Section("Minor", max_rating=1460), "Under 1400"), SectionEdit(Section("Major"), "Open")]
    sections.set_sections(TEACHER, hall.id, edits)
    assert placed(hall) == ["Major", "Minor", "Minor", "Major"]
    hall.play()
    sections.set_sections(
        TEACHER, hall.id, [SectionEdit(Section("Major"), "Minor"), SectionEdit(Section("B"), "Major")]
    )
    assert placed(hall) == ["B", "Major", "Major", "B"]


def test_no_game_comes_to_span_two_sections():
    hall = chess(FOUR, "Under 1400", "Open")
    hall.play()
    with pytest.raises(Refusal, match="has_played"):
        move(hall, "Cy", "Open")
    with pytest.raises(Refusal, match="has_played"):
        entries.put_entry(TEACHER, hall.id, id_of("Cy"), section="Open")
    with pytest.raises(Refusal, match="in_play"):
        sections.set_sections(TEACHER, hall.id, [SectionEdit(Section("Open"), "Open")])
    move(hall, "Cy Di", "Open")
    sections.set_sections(TEACHER, hall.id, [SectionEdit(Section("Open"), "Open")])
    assert placed(hall) == ["Open"] * 4


@pytest.mark.parametrize(
    ("drawn", "key"),
    [
        ([Section("A"), Section("a")], "name_twice"),
        ([Section("A", min_rating=1500, max_rating=1400)], "backwards"),
        ([Section("A", Rank.parse("1d"), Rank.parse("9k"))], "backwards"),
        ([Section(f"Group {n}") for n in range(31)], "too_many"),
    ],
)
def test_sections_that_make_no_sense_are_refused(drawn, key):
    with pytest.raises(Refusal, match=key):
        sections.set_sections(TEACHER, chess(FOUR).id, [*map(SectionEdit, drawn)])


def test_the_pages_draw_sections_ask_about_players_and_move_them():
    hall, teacher = chess(FOUR), client_of("organiser")
    rows = {"form-TOTAL_FORMS": 2, "form-INITIAL_FORMS": 0, "form-0-name": "U12", "form-1-name": "Adults"}
    asked = teacher.post(f"/events/{hall.id}/sections/", rows, follow=True)
    assert hall.now.tournament.event.sections == (Section("U12", under_age=12), Section("Adults"))
    assert len(asked.context["unplaced"]) == 4
    assert len(teacher.get(f"/events/{hall.id}/rounds/1/attendance/").context["unplaced"]) == 4
    teacher.post(f"/events/{hall.id}/entries/move/", {"player": [id_of("Ann"), id_of("Bo")], "section": "Adults"})
    assert placed(hall) == ["Adults", "Adults", "", ""]


def test_each_sections_trf_passes_fides_checkers(tmp_path):
    names = "Ann Ash; 王小明; Bo Birch; Cy Cedar; Di Dale; Ed Elm; Flo Fir; Gus Gorse; Hal Holly; Ida Ivy; Jo Juniper"
    names = [*names.split("; "), "Kit Kale", "Lu Larch", "Mo Maple", "Ned Nettle", "Oz Oak", "Pia Pine"]
    hall = chess("; ".join(f"{name} {1000 + n * 307 % 800}" for n, name in enumerate(names)), "U1400", "Open", rounds=4)
    planning.replan_event(TEACHER, hall.id, setup=replace(hall.now.tournament.setup, fide_rated=True))
    attendance.set_present(TEACHER, hall.id, id_of("Oz Oak"), 1, present=False)  # and never comes
    hall.play(winner=id_of("王小明"))
    hall.enter("Quin Late 1333")
    attendance.set_present(TEACHER, hall.id, id_of("Ann Ash"), 2, present=False)
    for winner in ("Bo Birch", "Cy Cedar", "Di Dale"):
        hall.play(winner=id_of(winner))
    entries.edit_entry(TEACHER, hall.id, id_of("Ann Ash"), rating=1399)

    teacher, url = client_of("organiser"), f"/events/{hall.id}/files/trf/"
    assert teacher.get(url).status_code == 302
    for division in hall.now.standings().divisions:
        (file := tmp_path / "section.trf").write_bytes(teacher.get(url, {"section": division.name}).getvalue())
        rows = [line for line in file.read_text("utf-8").splitlines() if line.startswith("001")]
        ratings = [int(row[48:52]) for row in rows if "Ash" not in row]
        assert ratings == sorted(ratings, reverse=True)
        played = [row for row in division.rows if row.player != id_of("Oz Oak")]
        assert sorted(int(row[85:89]) for row in rows) == [row.place for row in played]
        for checker in ("pairingchecker", "tiebreakchecker"):
            command = [sys.executable, "-m", f"gacrux.{checker}", "-c", "-i", str(file)]
            answer = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
            verdict = next(part for name, part in answer.items() if name.endswith("Result"))
            assert (answer["status"]["code"], verdict["check"]) == (0, True)


def test_start_numbers_are_drawn_afresh_when_round_one_is_unpaired():
    hall = chess(FOUR)
    hall.release()
    entries.edit_entry(TEACHER, hall.id, id_of("Di"), rating=2000)
    assert hall.now.tournament.entries[id_of("Di")].number == 4
    rounds.unpair(TEACHER, hall.id, 1)
    hall.draft()
    hall.release()
    assert hall.now.tournament.entries[id_of("Di")].number == 1


def test_an_imported_event_has_sections_and_files_and_its_import_can_be_undone():
    hall, teacher = chess(FOUR, "Under 1400", "Open"), client_of("organiser")
    hall.play()
    played, day = hall.now.tournament, march(20)
    games = tuple(game._replace(date=day, id=None) for game in played.games)
    record = replace(played, games=games, event=replace(played.event, name="Elsewhere", start=day, end=day)).record()
    apply_import(TEACHER, record, ["elsewhere.json"], Choices())
    event = EventRow.objects.get(name="Elsewhere")
    assert event.sections == ["Under 1400", "Open"]
    assert teacher.get(f"/events/{event.id}/files/").context["files"][0]["parts"] == event.sections
    file = teacher.get(f"/events/{event.id}/files/trf/", {"section": "Open"}).getvalue()
    read = file.decode()
    assert "Ann" in read and "Cy" not in read
    undo_import(TEACHER, event.source_id)
    assert not EventRow.objects.filter(name="Elsewhere").exists()


@pytest.mark.parametrize(
    "name", ["U10", "under-1400", "1200–1599", "Girls U12 11K-20k", "3d-5k", "99k-1k", "2025-2026"]
)
def test_the_migration_reads_a_name_as_the_first_release_did(name):
    limits = import_module("rankbook.club.book.migrations.0003_sections").limits_in(name)
    assert Section(name, **limits) == Section.from_name(name)


def test_a_change_of_sections_that_the_first_release_logged_is_undone():
    hall = chess(FOUR, "Open", "Spare")
    change = {"before": {"sections": ["Open"]}, "after": {"sections": ["Open", "Spare"]}}
    logged = AuditEntry.objects.create(action="audit.event_edited", subject=hall.id, figures={}, **change)
    undo(TEACHER, logged.id)
    assert hall.now.managed.event.sections == ["Open"]
