"""Writes OpenGotha's XML."""

from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.egd import MOST_STONES
from rankbook.formats.go.listing import WEAKEST, listed_country, listed_handicap, listed_names, listed_ranks
from rankbook.formats.go.opengotha import DATA_VERSION, FLOATERS, RESULT_CODES, SEEDINGS, player_key
from rankbook.formats.go.people import nominal_rating
from rankbook.formats.go.teams import add_opengotha_teams
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.formats.written import Written
from rankbook.model.events import Sport
from rankbook.model.games import UNPAIRED, Game, Kind, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.tournament.standings.criteria import criteria
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

# OpenGotha's own limits.
_ROUNDS = 20
_PLAYERS = 2000
_CRITERIA = 6
_STRONGEST = Rank.parse("9d")
_CATEGORY_WEIGHT = 20_000_000_000_000
_HOLDS = (
    *("club", "country", "egf_pin", "aga_id", "ffg_licence", "rank", "rating", "table", "handicap"),
    *("event.date", "event.komi", "event.size"),
)


def write(record: Record) -> Written:
    single = SingleEvent(record, "OpenGotha", Sport.GO, most_players=_PLAYERS, most_rounds=_ROUNDS)
    tournament = single.tournament
    names = _distinct(single, listed_names(single))
    keys = {player: player_key("".join(name)) for player, name in names.items()}
    root = Element("Tournament", dataVersion=str(DATA_VERSION))
    _add_players(_add(root, "Players"), single, names)
    games, byes = _add(root, "Games"), _add(root, "ByePlayers")
    for round, rows in tournament.rounds.items():
        for table, game in _tables([game for game in rows if game.result not in UNPAIRED]):
            _add(
                games,
                "Game",
                roundNumber=round,
                tableNumber=table,
                whitePlayer=keys[game.white],
                blackPlayer=keys[game.black],
                handicap=listed_handicap(game, tournament.event),
                knownColor=game.colours_known,
                result=RESULT_CODES[game.result],
            )
        for game in (game for game in rows if game.result is Result.BYE):
            _add(byes, "ByePlayer", roundNumber=round, player=keys[game.white])
    _add_settings(_add(root, "TournamentParameterSet"), tournament, single.rounds)
    add_opengotha_teams(root, single, keys, _ROUNDS)
    _note_losses(single)
    indent(root, "")
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
    keeps_clock = _clock(tournament.event.time_control)["basicTime"]
    return single.written(text, holds=(*_HOLDS, "event.time_control") if keeps_clock else _HOLDS)


def _add(parent: Element, tag: str, /, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: _value(value) for name, value in attributes.items() if value is not None})


def _value(value: object) -> str:
    if isinstance(value, Rank):
        return str(Rank.at(max(value.level, WEAKEST.level))).upper()
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return str(value).lower() if isinstance(value, bool) else one_line(str(value), most=1000)


def _distinct(single: SingleEvent, names: Mapping[PlayerId, tuple[str, str]]) -> dict[PlayerId, tuple[str, str]]:
    """OpenGotha drops a player whose key is taken, so a namesake's given name gets a number."""
    taken, distinct = {player_key("".join(name)): 0 for name in names.values()}, dict(names)
    for player, (family, given) in names.items():
        key = player_key(family + given)
        taken[key] += 1
        if taken[key] > 1:
            while f"{key}{taken[key]}" in taken:
                taken[key] += 1
            taken[f"{key}{taken[key]}"] = 1
            distinct[player] = family, f"{given} {taken[key]}"
    single.note_players("export.namesakes", (player for player in names if distinct[player] != names[player]))
    return distinct


def _add_players(parent: Element, single: SingleEvent, names: Mapping[PlayerId, tuple[str, str]]) -> None:
    tournament, ranks = single.tournament, listed_ranks(single, declared=False)
    for number in tournament.entrants:
        player, entry = tournament.players[number], tournament.entries[number]
        grade = entry.grade if entry.grade and entry.grade.grade is not Grade.BEGINNER else ranks[number]
        _add(
            parent,
            "Player",
            name=names[number][0],
            firstName=names[number][1],
            country=listed_country(player),
            club=entry.club,
            egfPin=player.egf_pin,
            agaId=player.aga_id,
            ffgLicence=player.ffg_licence,
            rank=ranks[number],
            grade=str(grade.plain).upper(),
            rating=nominal_rating(ranks[number]) if entry.rating is None else round(entry.rating),
            ratingOrigin="INI" if entry.rating is None else "MAN",
            smmsCorrection=entry.correction,
            registeringStatus="FIN" if entry.confirmed else "PRE",
            participating="".join("10"[_is_away(tournament, number, round)] for round in range(1, _ROUNDS + 1)),
        )


def _is_away(tournament: Tournament, player: PlayerId, round: int) -> bool:
    game = tournament.cards[player].get(round)
    return tournament.is_absent(player, round) and not (game and game.result is Result.BYE)


def _tables(games: Sequence[Game]) -> Iterator[tuple[int, Game]]:
    """OpenGotha keeps one game for each table of a round, and has a table for every two players it can hold."""
    tables = [game.table for game in games if game.table and 0 < game.table <= _PLAYERS // 2]
    return zip(tables if len(set(tables)) == len(games) else range(1, len(games) + 1), games, strict=True)


def _add_settings(parent: Element, tournament: Tournament, rounds: int) -> None:
    event, setup, scoring = tournament.event, tournament.setup, tournament.setup.scoring
    general = _add(
        parent,
        "GeneralParameterSet",
        name=event.name,
        shortName="".join(filter(str.isalnum, event.name))[:30] or "tournament",
        location=event.place,
        director=event.director,
        beginDate=event.start,
        endDate=event.end,
        size=event.size,
        komi=event.komi,
        numberOfRounds=min(max(setup.rounds or 1, rounds), _ROUNDS),
        numberOfCategories=len(scoring.categories) + 1,
        genMMBar=scoring.bar or _STRONGEST,
        genMMFloor=scoring.floor or WEAKEST,
        genMMZero=scoring.zero,
        genNBW2ValueBye=round(2 * scoring.bye),
        genNBW2ValueAbsent=round(2 * scoring.absence),
        genMMS2ValueBye=round(2 * scoring.mcmahon_bye),
        genMMS2ValueAbsent=round(2 * scoring.mcmahon_absence),
        genRoundDownNBWMMS=scoring.round_down,
        **_clock(event.time_control),
    )
    categories = _add(general, "Categories")
    for number, limit in enumerate(scoring.categories, 1):
        _add(categories, "Category", number=number, lowerLimit=limit)
    _add(
        parent,
        "HandicapParameterSet",
        hdCeiling=setup.handicap.ceiling,
        hdCorrection=setup.handicap.reduction,
        hdNoHdRankThreshold=setup.handicap.none_above or _STRONGEST,
        hdBasedOnMMS=setup.handicap.by_score,
    )
    placement = _add(_add(parent, "PlacementParameterSet"), "PlacementCriteria")
    for number, name in enumerate(_criteria(tournament)[:_CRITERIA], 1):
        _add(placement, "PlacementCriterion", number=number, name=name)
    codes = {value: code for code, value in (*SEEDINGS.items(), *FLOATERS.items())}
    _add(
        parent,
        "PairingParameterSet",
        paiBaBalanceWB=1_000_000,
        paiMaAvoidMixingCategories=_CATEGORY_WEIGHT * setup.keep_categories,
        paiMaSeedSystem1=codes[setup.early_seeding],
        paiMaSeedSystem2=codes[setup.late_seeding],
        paiMaLastRoundForSeedSystem1=setup.last_early_round,
        paiMaDUDDUpperMode=codes[setup.draw_down],
        paiMaDUDDLowerMode=codes[setup.draw_up],
        # Left out, it is three, as in a McMahon of Rankbook's.
        paiSePreferMMSDiffRatherThanSameClub=setup.club_gap
        if system_of(tournament).starts_by_rank
        else setup.club_gap or 0,
        paiSePreferMMSDiffRatherThanSameCountry=setup.country_gap,
    )


def _criteria(tournament: Tournament) -> list[str]:
    """OpenGotha spells two of its criteria in lower case."""
    try:
        codes = [criterion.code for criterion in criteria(tournament, None, None)]
    except Refusal:  # OpenGotha knows a few that Rankbook does not.
        codes = list(tournament.setup.tiebreaks)
    return [code.title() if code in ("RANK", "RATING") else code for code in codes]


def _clock(time_control: str) -> dict[str, object]:
    """Without a clock OpenGotha assumes its own, which is class A. No time at all gives no class."""
    clock = Clock.parse(time_control)
    if not clock or clock.overtime is Overtime.ADJUSTED:
        clock = Clock(Overtime.INCREMENT, 0)
    seconds = round(clock.seconds)
    overtimes: dict[Overtime, tuple[str, dict[str, int]]] = {
        Overtime.INCREMENT: ("FISCHER" if seconds else "SUDDENDEATH", {"fischerTime": seconds}),
        Overtime.BYO_YOMI: ("STDBYOYOMI", {"stdByoYomiTime": seconds}),
        Overtime.CANADIAN: ("CANBYOYOMI", {"canByoYomiTime": seconds, "nbMovesCanTime": round(clock.moves)}),
    }
    system, figures = overtimes[clock.overtime]
    return {"basicTime": round(clock.minutes), "complementaryTimeSystem": system, **figures}


def _note_losses(single: SingleEvent) -> None:
    tournament = single.tournament
    games = tournament.games
    lost = (number for number, player in tournament.players.items() if player.country and not listed_country(player))
    single.note_players("export.country", lost)
    single.note_games("export.half_byes", (game for game in games if game.result is Result.HALF_BYE))
    single.note_games("export.as_rated", (game for game in games if game.kind in (Kind.FREE, Kind.PAIR)))
    single.note_games("export.stones", (game for game in games if (game.handicap or 0) > MOST_STONES))
    crowded = [n for n, rows in tournament.rounds.items() if sum(game.result is Result.BYE for game in rows) > 1]
    if crowded:
        single.notes.append(Reason("export.several_byes", rounds=tuple(crowded)))
