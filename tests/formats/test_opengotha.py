from datetime import date

import pytest

from rankbook.model.events import Floater, HandicapRule, Seeding, System
from rankbook.model.games import Kind
from rankbook.model.ranks import Rank
from tests.formats.records import notes
from tests.formats.tournament_files import chart, read, refused
from tests.said import Said, says

ASH = '<Player name="Ash" firstName="Ann" rank="3K" rating="1800"/>'
BOX = '<Player name="Box" firstName="Bo" rank="5k" rating="1600"/>'


def xml(*parts, root='dataVersion="201"'):
    return "\n".join([f"<Tournament {root}>", *parts, "</Tournament>"])


def game(white="ASHANN", black="BOXBO", result="WHITEWINS", more=""):
    return f'<Game roundNumber="1" whitePlayer="{white}" blackPlayer="{black}" result="RESULT_{result}" {more}/>'


@pytest.mark.parametrize(
    ("code", "result"),
    [
        *[("WHITEWINS", "1-0"), ("BLACKWINS", "0-1"), ("EQUAL", "1/2-1/2"), ("UNKNOWN", "*")],
        *[("WHITEWINS_BYDEF", "+/-"), ("BLACKWINS_BYDEF", "-/+"), ("BOTHLOSE", "-/-"), ("BOTHWIN_BYDEF", "+/+")],
    ],
)
def test_results(code, result):
    assert chart(read(xml(ASH, BOX, game(result=code)))) == [f"1 Ash Ann {result} Box Bo"]


def test_a_draw_by_default_is_not_rated():
    assert read(xml(ASH, BOX, game(result="EQUAL_BYDEF"))).games[0].kind is Kind.FREE


def test_games_take_the_ranks_and_the_events_conditions_but_a_handicap_game_has_no_komi():
    general = '<GeneralParameterSet beginDate="2025-03-01" size="13" komi="6,5" basicTime="20" '
    general += 'complementaryTimeSystem="FISCHER" fischerTime="5"/>'
    even, given = read(xml(ASH, BOX, game(), game(more='handicap="1" knownColor="false"'), general)).games
    assert (even.date, even.size, even.komi, even.time_control) == (date(2025, 3, 1), 13, 6.5, "20+5")
    assert (str(even.white_rank), str(even.black_rank)) == ("3k", "5k")
    assert (given.komi, given.handicap, given.colours_known) == (0.5, 1, False)


def test_settings():
    settings = """<GeneralParameterSet numberOfRounds="7" genMMBar="2D" genMMFloor="18K" genMMS2ValueAbsent="0"
      genNBW2ValueAbsent="1" genRoundDownNBWMMS="false"><Categories><Category number="1" lowerLimit="9K"/></Categories>
    </GeneralParameterSet><HandicapParameterSet hdBasedOnMMS="false" hdCeiling="6" hdCorrection="2"
      hdNoHdRankThreshold="1K"/><PlacementParameterSet><PlacementCriteria><PlacementCriterion number="2" name="NBW"/>
    <PlacementCriterion number="1" name="CAT"/><PlacementCriterion number="3" name="NULL"/></PlacementCriteria>
    </PlacementParameterSet><PairingParameterSet paiMaSeedSystem1="SPLITANDFOLD" paiMaDUDDUpperMode="BOT"
      paiMaDUDDLowerMode="TOP" paiSePreferMMSDiffRatherThanSameClub="2"/><TeamPlacementParameterSet>
    <PlacementCriteria><PlacementCriterion number="1" name="TEAMP"/></PlacementCriteria></TeamPlacementParameterSet>"""
    setup = read(xml(ASH, settings)).events[0].setup
    assert (setup.system, setup.rounds, setup.tiebreaks) == (System.SWISS, 7, ("CAT", "NBW"))
    assert setup.handicap == HandicapRule(6, 2, Rank.parse("1k"), by_score=False)
    assert (setup.early_seeding, setup.draw_down, setup.draw_up) == (Seeding.FOLD, Floater.BOTTOM, Floater.TOP)
    assert (setup.club_gap, setup.keep_categories, setup.scoring.categories) == (2, True, (Rank.parse("9k"),))
    scoring = setup.scoring
    assert (str(scoring.bar), str(scoring.floor), scoring.round_down) == ("2d", "18k", False)
    assert (scoring.absence, scoring.mcmahon_absence, scoring.mcmahon_bye) == (0.5, 0, 1)


def test_an_entry_and_a_game_outweighs_a_marked_absence():
    ash = '<Player name="Ash" firstName="Ann" rank="3K" grade="1K" club="xxxx" egfPin="123 " smmsCorrection="-1" '
    record = read(xml(ash + 'participating="0101" registeringStatus="PRE"/>', BOX, game()))
    entry, player = record.events[0].entries[0], record.players[0]
    assert (str(entry.rank), str(entry.grade), entry.correction) == ("3k", "1k", -1)
    assert (entry.absent, entry.confirmed) == ({3}, False)
    assert (player.club, player.egf_pin, player.printed_name()) == ("", "123", "Ann Ash")


def test_the_grade_stands_in_for_opengothas_unknown_rank():
    record = read(xml('<Player name="Ash" firstName="Ann" rank="99K" grade="2.9D"/>'))
    assert str(record.events[0].entries[0].rank) == "2d"


@pytest.mark.parametrize(("family", "given"), [("Player", "Bye"), ("轮", "空"), ("BYE", "bye")])
def test_a_dummy_is_no_player_and_its_games_are_byes(family, given):
    dummy = f'<Player name="{family}" firstName="{given}" rank="25K"/>'
    record = read(xml(ASH, dummy, game(family + given, "ASHANN", "BLACKWINS", 'handicap="4"')))
    assert (chart(record), len(record.players), notes(record)) == (["1 Ash Ann bye"], 1, ["entrants.dummy"])
    assert record.games[0].handicap is None


def test_a_name_that_only_contains_bye_is_a_player():
    assert read(xml('<Player name="Bye" firstName="Anna"/>')).players[0].name == "Bye Anna"


def test_pairgoths_mark_keys_and_nested_byes():
    byes = (
        '<ByePlayer><ByePlayer player="AshAnn" roundNumber="2"/><ByePlayer player="BoxBo" roundNumber="2"/></ByePlayer>'
    )
    assert chart(read("\ufeff" + xml(byes, ASH, BOX))) == ["2 Ash Ann bye", "2 Box Bo bye"]


@pytest.mark.parametrize("key", ["ÉLİMİA", "ELIMIA", "Éli Mia"])
def test_keys_from_turkish_computers_and_old_versions(key):
    assert chart(read(xml(ASH, '<Player name="Éli" firstName="Mia"/>', game(black=key)))) == ["1 Ash Ann 1-0 Éli Mia"]


@pytest.mark.parametrize(("root", "stored"), [('dataVersion="200"', -250), ("", -250), ("", 1800)])
def test_old_ratings_are_brought_up_to_date(root, stored):
    assert read(xml(ASH.replace("1800", str(stored)), root=root)).players[0].rating == 1800


def test_a_declared_encoding_is_used():
    text = '<?xml version="1.0" encoding="GBK"?>' + xml('<Player name="林" firstName="小雨"/>')
    assert read(text.encode("gbk")).players[0].name == "林 小雨"


def test_every_problem_is_listed_with_its_line():
    message = refused(xml(ASH, ASH, BOX.replace("5k", "5x"), game(black="NOONE"), game(result="MAYBE")))
    assert [line.split(":")[0] for line in message.split("\n")] == [f"event.txt, line {n}" for n in (3, 4, 5, 6)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE Tournament [<!ENTITY a "b">]>' + xml("&a;"), Said("go_file.xml_entities")),
        (xml("<a>" * 10_001), Said("go_file.xml_too_deep", most=10000)),
        (xml(f'<Player name="{"a" * 10_001}"/>'), Said("go_file.value_too_long", most=10000)),
        (xml('<Player name="' + ("a" * 999 + "\n") * 3000), Said("go_file.value_too_long", most=10000)),
        (
            xml("<Player " + " ".join(f'a{n}=""' for n in range(300_000)) + "/>"),
            Said("go_file.value_too_long", most=10000),
        ),
        (xml(ASH)[:-5], Said("go_file.xml_broken")),
        (xml("<Round/>"), Said("go_file.not_opengotha")),
        (xml(root='typeversion="3.9"'), Said("go_file.macmahon")),
    ],
    ids=range(8),
)
def test_refusals(text, cause):
    assert says(refused(text), cause)
