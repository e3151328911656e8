"""Pairgoth's `.tour` files, which are JSON."""

import json
import re
from dataclasses import replace
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import MOST_ROUNDS, Entrants, Fields, rank_in
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.people import named, unless_placeholder
from rankbook.formats.go.teams import with_pairgoth_teams
from rankbook.formats.source import Source
from rankbook.model.events import Entry, Event, Floater, HandicapRule, Scoring, Seeding, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

_MOST_MEGABYTES = 20
"""JSON is read whole. A congress of a thousand players takes about one."""
_BYE = "0"
_RESULTS = {
    "W": Result.WHITE_WINS,
    "B": Result.BLACK_WINS,
    "=": Result.DRAW,
    "?": Result.UNFINISHED,
    "X": Result.BOTH_LOSE,
    "#": Result.BOTH_WIN,
    "0": Result.BOTH_LOSE,
}
_SYSTEMS = {"MAC_MAHON": System.MCMAHON, "SWISS": System.SWISS, "ROUND_ROBIN": System.ROUND_ROBIN}
_SEEDINGS = {f"SPLIT_AND_{seeding.name}": seeding for seeding in Seeding}
_FLOATERS = {floater.name: floater for floater in Floater}
_CRITERIA = {"CATEGORY": "CAT", "SOSWM1": "SOSW-1", "SOSWM2": "SOSW-2", "SOSMM1": "SOSM-1", "SOSMM2": "SOSM-2"}


def recognises(head: str) -> bool:
    return head.lstrip().startswith("{") and re.search(r'"(gobanSize|mmBar|firstname|shortName)"\s*:', head) is not None


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    if source.size() > _MOST_MEGABYTES << 20:
        raise builder.refusal(Reason("go_file.tour_too_large", megabytes=_MOST_MEGABYTES))
    try:
        root = _object(builder, json.loads(source.text()))
    except (ValueError, RecursionError) as error:
        raise builder.refusal(Reason("go_file.json_broken"), getattr(error, "lineno", None)) from None
    kind = root.text("type").upper()
    if kind.startswith(("PAIRGO", "RENGO")):
        raise builder.refusal(Reason("go_file.pair_go"))
    entrants = Entrants(builder)
    entrants.ids[_BYE] = NOBODY
    for player in _list(builder, root.values.get("players")):
        _add_player(entrants, _object(builder, player))
    boards = dict(_part(root, "individualGames").values)
    for round, pairings in enumerate(_list(builder, root.values.get("games")), 1):
        for pairing in _list(builder, pairings):
            # In a team event the pairings are of teams, and each one's games are kept under its id.
            games = boards.pop(_object(builder, pairing).text("id"), None) if kind.startswith("TEAM") else [pairing]
            for game in _list(builder, games):
                _add_game(entrants, _object(builder, game), round)
    event = _event(root)
    if size := re.fullmatch("TEAM([1-9])", kind):
        teams = [_object(builder, team) for team in _list(builder, root.values.get("teams"))]
        rounds = [_list(builder, pairings) for pairings in _list(builder, root.values.get("games"))]
        matches = [[_object(builder, pairing) for pairing in pairings] for pairings in rounds]
        event = with_pairgoth_teams(event, entrants, int(size[1]), teams, matches)
    return entrants.finish(event)


def _object(builder: RecordBuilder, value: object) -> Fields:
    if value is not None and not isinstance(value, dict):
        raise builder.refusal(Reason("go_file.not_pairgoth"))
    return Fields(builder, value or {})


def _list(builder: RecordBuilder, value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise builder.refusal(Reason("go_file.not_pairgoth"))
    return value or []


def _part(whole: Fields, name: str) -> Fields:
    return _object(whole.builder, whole.values.get(name))


def _rank(fields: Fields, name: str) -> Rank | None:
    level = fields.whole(name, None, -99, 99)
    return None if level is None else Rank.at(level)


def _add_player(entrants: Entrants, fields: Fields) -> None:
    rank, pro = _rank(fields, "rank"), rank_in(f"{fields.text('pro')}p")
    player = replace(
        named(fields.text("name"), fields.text("firstname")),
        club=unless_placeholder(fields.text("club")),
        country=unless_placeholder(fields.text("country")).upper(),
        egf_pin=fields.text("egf"),
        aga_id=fields.text("aga"),
        ffg_licence=fields.text("ffg"),
        rank=pro or rank,
        rating=fields.number("rating", None),
    )
    skipped = (Fields(fields.builder, {"skip": round}) for round in _list(fields.builder, fields.values.get("skip")))
    entry = Entry(
        rank=rank,
        grade=pro,
        rating=player.rating,
        club=player.club,
        correction=fields.whole("mmsCorrection", 0, -99, 99),
        absent=frozenset(round.whole("skip", 0) for round in skipped) - {0},
        confirmed=fields.flag("final", True),
    )
    entrants.add(fields.text("id"), player, entry)


def _add_game(entrants: Entrants, fields: Fields, round: int) -> None:
    white, black = entrants.find(fields.text("w")), entrants.find(fields.text("b"))
    if white is not None and black is not None:
        result = fields.choice("r", _RESULTS, Result.UNFINISHED)
        table, handicap = fields.whole("t", None) or None, fields.whole("h", 0, most=99)
        entrants.add_game(Game(white, black, result, round=round, table=table, handicap=handicap))


def _event(root: Fields) -> Event:
    return Event(
        root.text("name"),
        Sport.GO,
        start=root.day("startDate"),
        end=root.day("endDate"),
        place=root.text("location"),
        country=root.text("country").upper(),
        director=root.text("director"),
        size=root.whole("gobanSize", None, most=99) or None,
        komi=root.number("komi", None),
        time_control=str(_clock(_part(root, "timeSystem")) or ""),
        setup=_setup(_part(root, "pairing"), root.whole("rounds", None, most=MOST_ROUNDS) or None),
    )


def _setup(pairing: Fields, rounds: int | None) -> Setup:
    main, origin, handicap = _part(pairing, "main"), _part(pairing, "geo"), _part(pairing, "handicap")
    criteria = [name for name in _list(pairing.builder, pairing.values.get("placement")) if isinstance(name, str)]
    by_origin = origin.number("weight", 1) > 0
    return Setup(
        system=pairing.choice("type", _SYSTEMS, System.MCMAHON),
        rounds=rounds,
        tiebreaks=tuple(_CRITERIA.get(name, name) for name in criteria if name != "NONE"),
        scoring=Scoring(
            mcmahon_absence=main.number("mmsValueAbsent", 0.5),
            round_down=main.flag("roundDownScore", True),
            round_whole_score=True,
            bar=_rank(pairing, "mmBar"),
            floor=_rank(pairing, "mmFloor"),
        ),
        handicap=HandicapRule(
            ceiling=handicap.whole("ceiling", 0, most=99),
            reduction=handicap.whole("correction", 0, -99, 99),
            none_above=_rank(handicap, "threshold"),
            by_score=handicap.flag("useMMS", False),
        ),
        early_seeding=main.choice("firstSeed", _SEEDINGS, Seeding.RANDOM),
        late_seeding=main.choice("secondSeed", _SEEDINGS, Seeding.FOLD),
        last_early_round=main.whole("firstSeedLastRound", 2),
        draw_down=main.choice("upDownUpperMode", _FLOATERS, Floater.MIDDLE),
        draw_up=main.choice("upDownLowerMode", _FLOATERS, Floater.MIDDLE),
        club_gap=origin.whole("mmsDiffClub", 3) * by_origin,
        country_gap=origin.whole("mmsDiffCountry", 0) * by_origin,
    )


def _clock(fields: Fields) -> Clock | None:
    if not (minutes := fields.number("mainTime", 0) / 60):
        return None
    match fields.text("type"):
        case "CANADIAN":
            return Clock(Overtime.CANADIAN, minutes, fields.number("byoyomi", 0), fields.number("stones", 1))
        case "JAPANESE" | "STANDARD":
            return Clock(Overtime.BYO_YOMI, minutes, fields.number("byoyomi", 0))
    return Clock(Overtime.INCREMENT, minutes, fields.number("increment", 0))
