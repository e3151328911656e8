"""A made-up Go school and chess academy. The same people every time, in a season that ends today."""

from datetime import date, timedelta
from random import Random

from rankbook.club.book.club import edit_club
from rankbook.club.book.games import correct_game, record_game
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.importing.plan import Choices
from rankbook.club.book.lists import adjust, adopt_rulebook, create_list, edit_list
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import add_player
from rankbook.club.book.records import counted_games
from rankbook.club.demo import cast
from rankbook.club.demo.today import add_up_season, begin_cup, begin_tournament, open_ladders, play_match, teach
from rankbook.club.demo.year import chess_season, go_season, hand_out
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook

_TEACHER, _VOLUNTEER = Actor("Morgan Teacher"), Actor("Robin Helper")
_SEED = 7
_LISTS = (
    ("Go ranks", "igs", Sport.GO),
    ("Chess academy", "sca", Sport.CHESS),
    ("Go strength", "strength", Sport.GO),
)


def fill() -> None:
    """Fills a new record book."""
    with operation(_TEACHER):
        today = edit_club(_TEACHER, name="Maple Hill Go & Chess", sports=list(map(str, Sport))).today()
        edit_list(_TEACHER, RatingList.objects.get(slug="elo").id, name="Chess Elo", sport=Sport.CHESS)
        adopt_rulebook(_TEACHER, None, load_rulebook("cga"))
        for name, rules, sport in _LISTS:
            create_list(_TEACHER, name, load_rulebook(rules), sport=sport)
        for sport, play in ((Sport.GO, go_season), (Sport.CHESS, chess_season)):
            season = play(Random(_SEED), today)
            for name in dict.fromkeys(season.classes.values()):
                apply_import(
                    _TEACHER, season.class_list(name), [f"{name}.xlsx"], Choices(sport=sport, school_class=name)
                )
            apply_import(_TEACHER, season.record, [f"{sport}-season.xlsx"], Choices(sport=sport))
    open_ladders(_TEACHER, Random(_SEED))
    _keep_house(today)
    hand_out(_TEACHER, Random(_SEED))
    add_up_season(_TEACHER)
    teach(_TEACHER, Random(_SEED), today)
    begin_tournament(_TEACHER, Random(_SEED), today)
    play_match(_TEACHER, Random(_SEED), today)
    begin_cup(_TEACHER, Random(_SEED), today)


def _keep_house(today: date) -> None:
    """What a teacher does between events: a rank set by hand, a name entered twice, a result put right."""
    ranks = RatingList.objects.get(slug="igs")
    why = "Came back from the summer camp much stronger."
    camper = PlayerRow.objects.get(name=cast.CAMPER)
    adjust(_TEACHER, ranks.id, camper.id, rank=Rank.parse("12k"), why=why, day=today - timedelta(days=60))
    add_player(_VOLUNTEER, cast.MISSPELT, sport=Sport.GO)
    last = counted_games().filter(event__sport=Sport.CHESS, result=Result.WHITE_WINS).order_by("-position")[0]
    game = record_game(_VOLUNTEER, last.white_id, last.black_id, Result.WHITE_WINS, sport=Sport.CHESS).game
    correct_game(_TEACHER, game.id, result=Result.DRAW, why="Both score sheets say that it was drawn.")
