import datetime as dt
import re
from dataclasses import replace
from datetime import date

import pytest

from rankbook.model.events import Scoring, Section, Sport, System
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.tournament.scores import mcmahon_scores, wins
from rankbook.tournament.sections import fitting_section, in_sections, outside_limits
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.criteria import _FIDE, _GO, offered_tiebreaks, usual_tiebreaks
from rankbook.tournament.standings.report import age_groups, club_table
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import absent, played, who

GO, CHESS = {"sport": Sport.GO, "system": System.SWISS}, {"sport": Sport.CHESS, "system": System.DUTCH}
MCMAHON = {"sport": Sport.GO, "system": System.MCMAHON}


def named(event, values):
    return {event.name(player): value for player, value in values.items()}


def column(event, code):
    return {event.name(row.player): row.tiebreaks[code] for row in standings(event, [code]).rows}


def places(event, rows):
    return ", ".join(f"{row.place} {event.name(row.player)}" for row in rows)


def why(event, name, *codes):
    return next(say(row.reason) for row in standings(event, codes).rows if event.name(row.player) == name)


def begun(event, *day):
    return replace(event, event=replace(event.event, start=dt.date(*day)))


def refusal(call, *args, **options):
    with pytest.raises(Refusal) as caught:
        call(*args, **options)
    return say(caught.value)


def test_start_scores_lie_between_the_floor_and_the_bar():
    scoring = Scoring(bar=Rank.parse("1d"), floor=Rank.parse("20k"))
    event = played(players="Ann 5d, Bo 1k, Cy 25k, Di", scoring=scoring, **MCMAHON)
    assert named(event, mcmahon_scores(event)) == {"Ann": 30, "Bo": 29, "Cy": 10, "Di": 10}


def test_only_free_points_are_rounded_down_unless_pairgoth_scores():
    rounds = "Ann-Bo 1/2-1/2, Cy absent", "Ann-Cy 1-0, Bo absent", "Ann-Cy +/+"
    event = absent(played(*rounds, players="Ann 20k, Bo 20k, Cy 20k, Di 20k", **MCMAHON), 3, 1, 2)
    assert named(event, mcmahon_scores(event)) == {"Ann": 12.5, "Bo": 10.5, "Cy": 11, "Di": 11}
    pairgoth = event.with_setup(scoring=Scoring(round_whole_score=True))
    assert named(event, mcmahon_scores(pairgoth)) == {"Ann": 12, "Bo": 11, "Cy": 11, "Di": 11}


def test_chess_points_follow_the_events_scoring():
    scoring = Scoring(win=3, draw=2, loss=1, bye=2.5)
    event = played("Ann-Bo 1-0, Cy bye, Di half-bye", "Ann-Cy 1/2-1/2, Bo-Di -/+", scoring=scoring, **CHESS)
    assert named(event, wins(event)) == {"Ann": 5, "Bo": 1, "Cy": 4.5, "Di": 5}
    assert column(event, "PS") == {"Ann": 8, "Bo": 2, "Cy": 7, "Di": 7}


@pytest.mark.parametrize(
    ("code", "values"),
    [
        ("SOSW", [1, 4, 3, 1, 0]),
        ("SOSW-1", [1, 2, 2, 1, 0]),
        ("SOSW-2", [0, 0, 0, 0, 0]),
        ("SOSOSW", [7, 1, 2, 3, 4]),
        ("SODOSW", [1, 0, 1, 0, 0]),
        ("CUSSW", [3, 0, 2, 1, 3]),
    ],
)
def test_sums_of_wins(code, values):
    event = played("Ann-Bo 1-0, Cy-Di +/-, Ed bye", "Ann-Cy 1-0, Ed-Bo 1-0, Di bye", **GO)
    scores = {"Ann": 2, "Bo": 0, "Cy": 1, "Di": 1, "Ed": 2}
    assert named(event, wins(event)) == scores
    assert column(event, code) == dict(zip(scores, values, strict=True))


def test_mcmahon_sums_allow_for_handicaps_and_missed_rounds():
    event = played("Ann-Bo 1-0 2, Cy bye", "Bo-Cy 1-0, Ann absent", players="Ann 10k, Bo 13k, Cy 15k", **MCMAHON)
    assert named(event, mcmahon_scores(event)) == {"Ann": 21, "Bo": 18, "Cy": 16}
    assert column(event, "SOSM") == {"Ann": 18 + 2 + 20, "Bo": 21 - 2 + 16, "Cy": 15 + 18}
    assert column(event, "SOSOSM") == {"Ann": 35 + 20 * 2, "Bo": 40 + 33, "Cy": 15 * 2 + 35}
    assert [cell.go_text() for cell in standings(event).rows[0].cells] == ["2+/w2", "0="]
    assert column(event, "SODOSM") == {"Ann": 20, "Bo": 16, "Cy": 0}


def test_a_mcmahon_can_be_placed_by_wins():
    event = played("Ann-Bo 0-1", players="Ann 1k, Bo 5k", **MCMAHON)
    assert places(event, standings(event).rows) == "1 Ann, 2 Bo"
    assert places(event, standings(event, ["NBW"]).rows) == "1 Ann, 2 Bo"
    assert places(event, standings(event, place_by="NBW").rows) == "1 Bo, 2 Ann"


def test_a_mcmahon_file_run_in_rank_groups_is_placed_by_wins():
    event = played("Ann-Bo 0-1", players="Ann 1k, Bo 5k", tiebreaks=("MMS", "SOSM"), system=System.GROUPS)
    assert places(event, standings(event).rows) == "1 Bo, 2 Ann"


def test_categories_come_before_the_score():
    setup = {"tiebreaks": ("CAT", "NBW"), "scoring": Scoring(categories=(Rank.parse("5k"),))}
    event = played("Ann-Bo 0-1", players="Ann 5k, Bo 6k", **setup, **GO)
    assert [(row.score, row.tiebreaks) for row in standings(event).rows] == [(0, {"CAT": 1}), (1, {"CAT": 2})]


def test_direct_confrontation_ignores_circles_and_forfeits():
    circle = played("Ann-Bo 1-0", "Bo-Cy 1-0", "Cy-Ann 1-0", **GO)
    assert places(circle, standings(circle, ["DC"]).rows) == "1 Ann, 1 Bo, 1 Cy"
    assert column(circle, "SDC") == {"Ann": 1, "Bo": 1, "Cy": 1}
    for result, order in (("0-1", "1 Bo, 2 Ann"), ("-/+", "1 Ann, 1 Bo")):
        event = played(f"Ann-Bo {result}", "Ann-Cy 1-0, Bo-Di 0-1", "Di-Cy 1-0", **GO)
        rows = [replace(row, place=row.place - 1) for row in standings(event, ["DC"]).rows[1:3]]
        assert places(event, rows) == order


def test_a_place_says_what_decided_it():
    event = played("Ann-Bo 1-0, Cy-Di 1-0, Ed-Flo 1-0", "Ann-Cy 1-0, Ed-Bo 0-1, Di-Flo 1-0", **GO)
    assert places(event, standings(event, ["SOSW"]).rows) == "1 Ann, 2 Bo, 2 Cy, 4 Di, 4 Ed, 6 Flo"
    assert why(event, "Ann", "SOSW") == Said("standings.has_wins", name="Ann", count=2) + Said("standings.alone")
    assert why(event, "Bo", "SOSW") == (
        Said("standings.has_wins", name="Bo", count=1)
        + Said(
            "standings.ahead",
            other="Di",
            why=Said("standings.by_value", meaning=Said("tiebreak.sosw"), code="SOSW", own=3, other=1),
        )
        + Said("standings.shared", others=("Cy",))
    )
    assert says(why(event, "Di", "DC", "SOSW"), "standings.behind", why=Said("standings.by_their_game", winner="Cy"))


def test_dc_does_not_take_the_credit_for_a_later_tiebreak():
    event = played("Ann-Bo 1-0, Cy-Di 1-0", "Bo-Ed 1-0", "Bo-Flo 1-0", **GO)
    assert says(
        why(event, "Ann", "DC", "SOSW"),
        "standings.ahead",
        why=Said("standings.by_value", meaning=Said("tiebreak.sosw"), code="SOSW", own=2, other=0),
    )


def test_go_lists_only_those_who_took_part_once_it_has_begun():
    assert len(standings(played(players="Ann, Bo, Cy", **GO)).rows) == 3
    assert len(standings(played("Ann-Bo *, Cy absent", players="Di", **GO)).rows) == 2


def test_cells_name_opponents_by_their_line():
    rounds = "Ann-Bo 1-0 2, Cy bye", "Cy-Ann 1/2-1/2", "Bo-Cy -/+, Ann half-bye", "Ann-Bo *, Cy-Di 1-0"
    for setup, lines in (
        (GO, ["0+ 2=/w 3+!b 4+/w", "3+/w2 1=/b 0= 3?/w", "2-/b2 0- 1-!w 2?/b"]),
        (CHESS, ["-1 2w½ 3b+ 4w1", "3w1 1b½ -½ 3w*", "2b0 -0 1w- 2b*"]),
    ):
        table = standings(played(*rounds, **setup), [])
        assert [" ".join(map(table.cell_text, row.cells)) for row in table.rows[:3]] == lines
        assert says(table.notes[0], "standings.provisional", count=1)


SWISS = (
    "Ann-Di 1-0, Ed-Bo 0-1, Cy-Flo 1/2-1/2",
    "Bo-Ann 1/2-1/2, Di-Cy 0-1, Flo-Ed 1-0",
    "Ann-Cy 1-0, Flo-Bo 0-1, Di-Ed 1-0",
)
RATED = "Ann 1800, Bo 1700, Cy 1600, Di 1500, Ed 1400, Flo 1300"


@pytest.mark.parametrize(
    ("code", "ann", "bo"),
    [
        ("BH", 5, 4),
        ("BH/C1", 4, 4),
        ("BH/M1", 1.5, 1.5),
        ("SB", 3.75, 2.75),
        ("FB", 4.5, 4.5),
        ("AOB", 4.33, 4.67),
        ("PS", 5, 5),
        ("WIN", 2, 2),
        ("WON", 2, 2),
        ("BPG", 1, 2),
        ("BWG", 0, 2),
        ("KS", 1.5, 1.5),
        ("ARO", 1600, 1500),
        ("TPR", 1873, 1773),
        ("DE", 0, 0),
    ],
)
def test_fide_tiebreaks(code, ann, bo):
    values = column(played(*SWISS, players=RATED, **CHESS), code)
    assert (values["Ann"], values["Bo"]) == (ann, bo)


@pytest.mark.parametrize("sport", Sport)
def test_every_known_tiebreak_is_computed(sport):
    event = played(*SWISS, "Ann-Ed +/-, Bo bye, Cy-Flo *", players=RATED + ", Gil", sport=sport)
    known = _GO if sport is Sport.GO else _FIDE
    table = standings(event, list(known))
    assert {table.score.code, *table.rows[0].tiebreaks} >= known.keys()
    assert places(event, table.rows[:1]) in ("1 Ann", "1 Bo")


def test_the_edition_follows_the_date_unless_a_code_names_it():
    event = played("Ann bye, Bo-Cy 1-0", "Ann-Bo 1-0", "Ann-Di 1-0", players="Ed", **CHESS)
    old, new = begun(event, 2026, 2, 28), begun(event, 2026, 3, 1)
    # The bye is a game against a dummy on Ann's 3 points, capped since 2026 at half the rounds.
    assert column(old, "BH")["Ann"] - column(new, "BH")["Ann"] == 1.5
    assert column(old, "BH/V2026") == column(new, "BH") == column(event, "BH")
    assert column(new, "BH/V2024") == column(old, "BH")
    assert standings(old).legend[-1] == Said("standings.edition", years=(2024,))


def test_planned_and_unplayed_rounds_do_not_count_in_chess():
    event = played(*SWISS, "Ann-Flo *, Bo-Cy *, Di bye, Ed absent", rounds=9, **CHESS)
    assert standings(event).round == 3
    assert column(event, "BH") == column(played(*SWISS, **CHESS), "BH")
    assert standings(event, after=1).rows[0].score == 1


def test_unrated_players_get_a_stand_in_rating():
    event = played("Ann-Bo 1-0", players="Ann 1500", **CHESS)
    assert (column(event, "ARO")["Ann"], column(event, "ARO/U1400")["Ann"]) == (1000, 1400)
    assert "counts as 1000" in say(standings(event, ["ARO"]).notes[0])


def test_a_round_robin_counts_forfeits_as_games_and_koya_by_games_not_rounds():
    games = ["Ann-Bo +/-", "Ann-Cy 0-1", "Ann-Di 1-0", "Bo-Cy 1-0", "Bo-Di 1-0", "Cy-Di 1/2-1/2"]
    event = played(*games, **CHESS)
    assert [criterion.code for criterion in standings(event).tiebreaks] == ["DE", "WIN", "SB", "KS"]
    assert places(event, standings(event).rows) == "1 Ann, 2 Bo, 3 Cy, 4 Di"
    assert column(event, "KS") == {"Ann": 1, "Bo": 1, "Cy": 1, "Di": 0.5}


@pytest.mark.parametrize(
    ("setup", "code", "words"),
    [
        (CHESS, "BH-C1", "“BH-C1” is not a tie-break.*BH, SB.*BH/C1"),
        (CHESS, "SOSW", "not a tie-break"),
        (CHESS, "BH/X", "cannot take “/X”"),
        (CHESS, "BH/", "cannot take"),
        (CHESS, "BH/C1/M1", "at most one each"),
        (CHESS, "WIN/C1", "cannot take “/C1”"),
        (CHESS, "BH/V2022", "/V2024 and /V2026"),
        (GO, "BH", "“BH” is not a tie-break.*SOSM, SOSW"),
    ],
)
def test_an_unknown_tiebreak_is_refused(setup, code, words):
    assert re.search(words, refusal(standings, played(*SWISS, **setup), [code]))


def test_a_plain_sheet_takes_either_games_codes():
    event = played(*SWISS)
    assert list(standings(event).rows[0].tiebreaks) == ["BH/C1", "BH", "SB"]
    assert standings(event, [" sos", "Sodos"]).rows[0].tiebreaks == {"SOSW": 5, "SODOSW": 3.75}


def test_what_cannot_be_placed_is_refused():
    assert says(refusal(standings, played("Ann-Bo 1-0, Cy-Ann 1-0")), "pairing.played_twice", names=("Ann",), round=1)
    assert says(refusal(standings, played(*SWISS), after=4), "standings.no_such_round", last=3)
    assert says(refusal(standings, played()), "standings.nobody")
    assert says(refusal(standings, played(*["Ann-Bo 1-0"] * 201)), "standings.too_many_rounds", most=200)


def test_sections_are_placed_apart_and_numbered_through():
    players = "Ann 1900 section=Open, Bo section=Open, Cy 1450 section=U1400, Di 1399 section=U1400"
    event = played("Ann-Bo 0-1, Cy-Di 1-0", players=players, **CHESS)
    table = standings(event)
    assert [(d.name, places(event, d.rows)) for d in table.divisions] == [
        ("Open", "1 Bo, 2 Ann"),
        ("U1400", "1 Cy, 2 Di"),
    ]
    assert table.cell_text(table.rows[2].cells[0]) == "4w1"
    assert list(map(say, table.notes)) == [Said("standings.rating_outside", name="Cy", rating=1450, section="U1400")]


def test_limits_come_from_a_sections_name_or_the_organiser():
    players = "Ann born=2014 section=U12, Bo born=2013-12-31 section=U12, Cy 10k section=20k–11k, Di 900 section=A"
    event = begun(played(players=players), 2026, 6, 1)
    assert list(named(event, outside_limits(event))) == ["Bo", "Cy"]
    limited = replace(event, event=replace(event.event, sections=(Section("A", min_rating=1000),)))
    assert who(event, "Di") in outside_limits(limited)
    assert not Section.from_name("League 2025-2026").has_limits


@pytest.mark.parametrize(
    ("sections", "player", "found"),
    [
        ("U10, U14", "Ann born=2014", "U14"),
        ("U10, U14", "Ann born=2000", None),
        ("U10, Open", "Ann", None),
        ("Juniors, Seniors", "Ann born=2014", None),
        ("Under 1400, Open", "Ann", "Under 1400"),
        ("Under 1400, Open", "Ann 1400", "Open"),
        ("1200-1599, Open", "Ann", None),
        ("30k-11k, Open", "Ann 10k", "Open"),
    ],
)
def test_a_section_is_chosen_only_where_its_limits_tell(sections, player, found):
    event, listed = played(players=player), list(map(Section.from_name, sections.split(", ")))
    section = fitting_section(listed, event.players[0], event.entries[0], date(2026, 6, 1))
    assert (section and section.name) == found


def test_sections_that_differ_only_in_name_are_not_filled_by_guess():
    lists = {"Juniors": (), "Seniors": ()}
    with pytest.raises(Refusal, check=lambda refusal: refusal.reason.key == "pairing.sections_alike"):
        in_sections(played(players="Ann, Bo"), lists)
    placed = in_sections(played(players="Ann section=seniors, Bo section=Juniors"), lists)
    assert [entry.section for entry in placed.entries.values()] == ["Seniors", "Juniors"]


@pytest.mark.parametrize("sport", Sport)
@pytest.mark.parametrize("system", [System.MCMAHON, System.SWISS, System.DUTCH, System.ROUND_ROBIN])
def test_every_tiebreak_on_offer_works_and_the_usual_ones_are_among_them(sport, system):
    event = played("Ann-Bo 1-0, Cy-Di 1-0", sport=sport, system=system)
    codes = [tiebreak.code for tiebreak in offered_tiebreaks(sport, system)]
    assert [it.code for it in standings(event.with_setup(tiebreaks=tuple(codes))).tiebreaks] == codes
    assert [it.code for it in standings(event).tiebreaks] == usual_tiebreaks(sport, system)
    assert set(usual_tiebreaks(sport, system)) <= set(codes)


def test_rank_groups_are_placed_apart_and_champions_get_trophies():
    players = "Ann 2d, Bo 1d, Cy 12k, Di 15k, Ed 16k, Flo 30k"
    event = played("Ann-Bo 0-1, Cy-Di 1-0, Ed-Flo 0-1 3", players=players, system=System.GROUPS)
    table = standings(event)
    assert [(d.name, places(event, d.rows), places(event, d.trophies)) for d in table.divisions] == [
        ("Champions", "1 Bo, 2 Ann", "1 Bo, 2 Ann"),
        ("15k–11k", "1 Cy, 2 Di", ""),
        ("20k–16k", "1 Ed", ""),
        ("Novice", "1 Flo", ""),
    ]


def test_rank_groups_are_assumed_for_a_sheet_but_not_for_a_federations_file():
    sheet, file = (played("Ann-Bo 1-0", players="Ann 2d, Bo 9k", sport=sport) for sport in (None, Sport.GO))
    assert "--system swiss" in say(standings(sheet).notes[0])
    assert (len(standings(sheet).divisions), len(standings(file).divisions)) == (2, 1)


def test_age_groups_keep_the_order_of_the_standings():
    players = "Ann born=2010, Bo born=2016, Cy born=2018, Di born=2017, Ed born=2019, Flo"
    event = played(*SWISS, players=players, **CHESS)
    assert "no date" in refusal(age_groups, event, standings(event), [8])
    event = begun(event, 2026, 6, 1)
    ages = age_groups(event, standings(event), [10, 8, 6])
    assert [(d.name, places(event, d.rows)) for d in ages.divisions] == [("U8", "1 Cy, 2 Ed"), ("U10", "1 Bo, 2 Di")]
    assert ages.notes[0] == Said("standings.ages_unknown", names=("Flo",))


def test_clubs_count_their_best_players_then_their_places():
    players = "Ann club=North, Bo club=South, Cy club=north, Di club=North, Ed club=East, Flo club=South"
    event = played(*SWISS, players=players, **CHESS)

    def table(best):
        return [(club.place, club.club, club.score) for club in club_table(event, standings(event), best)]

    assert table(2) == [(1, "North", 4), (2, "South", 4), (3, "East", 0)]
    assert table(8) == [(1, "North", 5), (2, "South", 4), (3, "East", 0)]
    assert says(club_table(event, standings(event), 2)[1].reason, "standings.club_by_places")
    assert says(refusal(club_table, played(*SWISS), standings(played(*SWISS)), 4), "standings.no_clubs")


def test_games_without_rounds_leave_nobody_with_a_missed_round():
    record = played("Ann-Bo 1-0, Bo-Cy 1-0, Cy-Di 0-1, Di-Ann 1-0").record()
    record.games.set_column("round", [None] * 4)
    event = Tournament.of(record)
    assert column(event, "BH") == {"Ann": 3, "Bo": 1, "Cy": 3, "Di": 1}
    assert column(event, "BH/C1") == column(event, "SOSW-1") == {"Ann": 2, "Bo": 1, "Cy": 2, "Di": 1}
    assert column(event, "SB") == {"Ann": 1, "Bo": 0, "Cy": 0, "Di": 1}
    assert [note.key for note in standings(event).notes] == ["standings.no_rounds"]


def test_exploits_weigh_an_opponent_by_how_much_stronger_they_were():
    event = played("Ann-Bo 0-1, Cy-Di 1-0 2", "Ann-Cy 1-0, Di-Bo 0-1", players="Ann 1k, Bo 2k, Cy 3k, Di 5k", **GO)
    assert column(event, "EXT") == {"Ann": 0, "Bo": 2, "Cy": 3, "Di": 7}
    assert column(event, "EXR") == {"Ann": 0, "Bo": 2, "Cy": 0, "Di": 0}


def test_an_unknown_tiebreak_of_the_events_own_is_left_out_with_a_note():
    table = standings(played("Ann-Bo 1-0", tiebreaks=("NBW", "XYZ", "SOSW"), **GO))
    assert [it.code for it in table.criteria] == ["NBW", "SOSW"]
    assert [note.key for note in table.notes] == ["standings.tiebreaks_left_out"]


def test_an_adjourned_game_counts_what_the_event_says():
    table = standings(played("Ann-Bo *", scoring=Scoring(unfinished=0.5), **CHESS))
    assert ([row.score for row in table.rows], table.notes[0].key) == ([0.5, 0.5], "standings.adjourned")
