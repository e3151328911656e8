"""The teams' table, and the prizes for each board."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from rankbook.model.events import Competitor, Sport
from rankbook.model.games import FORFEITS, Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament import fide
from rankbook.tournament.scores import start_score
from rankbook.tournament.sections import by_section
from rankbook.tournament.standings.criteria import Criterion, TieBreak, edition_of, fide_criterion, tidy
from rankbook.tournament.standings.fide import fide_values
from rankbook.tournament.standings.places import Placer, Placing
from rankbook.tournament.standings.table import Values, with_halves
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import ScoredMatch, TeamEvent

MATCH_POINTS = Criterion("MPTS", Reason("tiebreak.match_points"))
GAME_POINTS = Criterion("GPTS", Reason("tiebreak.game_points"))
_MCMAHON = Criterion("MMS", Reason("tiebreak.mms"))
_GO = {
    "TEAMP": MATCH_POINTS.meaning,
    "SOST": Reason("tiebreak.sost"),
    "BDW": GAME_POINTS.meaning,
    **{f"BDW{count}U": Reason("tiebreak.top_boards", count=count) for count in range(1, 10)},
    "MNR": Reason("tiebreak.mean_rating"),
}
# As FIDE's tie-breaks for players: each with the letters of the modifiers that it takes.
_FIDE = {
    "MPTS": (MATCH_POINTS.meaning, ""),
    "GPTS": (GAME_POINTS.meaning, ""),
    "MPVGP": (Reason("tiebreak.other_score"), ""),
    "BH:MP": (Reason("tiebreak.sost"), "CMPF"),
    "BH:GP": (Reason("tiebreak.bh_games"), "CMPF"),
    "EMMSB": (Reason("tiebreak.esb", theirs=MATCH_POINTS.meaning, own=MATCH_POINTS.meaning), "CP"),
    "EMGSB": (Reason("tiebreak.esb", theirs=MATCH_POINTS.meaning, own=GAME_POINTS.meaning), "CP"),
    "EGMSB": (Reason("tiebreak.esb", theirs=GAME_POINTS.meaning, own=MATCH_POINTS.meaning), "CP"),
    "EGGSB": (Reason("tiebreak.esb", theirs=GAME_POINTS.meaning, own=GAME_POINTS.meaning), "CP"),
    "EDE": (Reason("tiebreak.direct_matches"), "P"),
    **dict.fromkeys(("EDET", "EDEB", "EDEBT", "EDEBB"), (Reason("tiebreak.direct_boards"), "P")),
    "BC": (Reason("tiebreak.board_count"), ""),
    "TBR": (Reason("tiebreak.top_board"), ""),
    "BBE": (Reason("tiebreak.bottom_boards"), ""),
    "SSSC": (Reason("tiebreak.sssc"), "PF"),
}
_SPELLINGS = {"BH": "BH:MP", "SB": "EMMSB", "ESB": "EMMSB", "DE": "EDE", "PTS": "MPTS"}
"""A team file can use the players' codes for its teams."""
_IN_CHESS = {"TEAMP": "MPTS", "BDW": "GPTS", "SOST": "BH:MP"}
_USUAL = {Sport.GO: ("BDW", "BDW3U", "BDW2U", "BDW1U", "MNR"), Sport.CHESS: ("MPVGP", "EDE", "EMGSB")}


@dataclass(frozen=True, slots=True)
class TeamRow:
    team: Competitor
    name: str
    section: str
    number: int
    """The line in the table, by which `rounds` name opponents."""
    place: int
    shared: bool
    match_points: float
    game_points: float
    tiebreaks: dict[str, float | None]
    rounds: tuple[str, ...]
    """`3w2½` for 2½ game points as the first team against line 3, `3b4+` by forfeit, `-2` for a round off."""
    reason: Reason
    decided_by: str | None


@dataclass(frozen=True, slots=True)
class TeamStandings:
    round: int
    criteria: tuple[Criterion, ...]
    """The score, then the tie-breaks."""
    rows: tuple[TeamRow, ...]
    notes: tuple[Reason, ...]

    @property
    def columns(self) -> tuple[Criterion, ...]:
        """Those that are shown besides match points and game points."""
        repeats = {"MPTS", "GPTS", "MPVGP", "TEAMP", "BDW"}
        return tuple(criterion for criterion in self.criteria if criterion.code not in repeats)

    @property
    def title(self) -> Reason:
        return Reason("teams.title", round=self.round) if self.round else Reason("teams.start_list")

    @property
    def legend(self) -> tuple[Reason, ...]:
        order = Reason("teams.placed_by", meaning=self.criteria[0].meaning)
        return (
            Reason("teams.key"),
            order,
            *(Reason("standings.legend", code=it.code, meaning=it.meaning) for it in self.criteria[1:]),
        )


def is_team_code(code: str) -> bool:
    return "".join(tidy([code])).partition("/")[0] in {*_GO, *_FIDE}


def offered_team_tiebreaks(sport: Sport) -> list[TieBreak]:
    meanings = _GO if sport is Sport.GO else {code: meaning for code, (meaning, _) in _FIDE.items()}
    return [
        TieBreak(code, Reason("common.text", text=code), Reason("squads.tiebreak_means", meaning=meaning))
        for code, meaning in meanings.items()
    ]


def usual_team_tiebreaks(sport: Sport) -> tuple[str, ...]:
    return _USUAL[sport]


def in_fides_codes(event: TeamEvent) -> list[str]:
    """The event's tie-breaks, as far as a TRF can name them."""
    codes = (_IN_CHESS.get(code, code) for code in _own_codes(event) or _USUAL[event.tournament.sport])
    ordered = not system_of(event.system).starts_by_rank
    return [code for code in codes if code.partition("/")[0] in _FIDE and ordered]


def in_gos_codes(event: TeamEvent) -> list[str]:
    """The event's score and tie-breaks, as far as OpenGotha can name them."""
    in_go = {chess: go for go, chess in _IN_CHESS.items()}
    codes = [in_go.get(code, code) for code in _own_codes(event) or _USUAL[Sport.GO]]
    return [code for code in dict.fromkeys(["BDW" if event.rules.by_game_points else "TEAMP", *codes]) if code in _GO]


def _own_codes(event: TeamEvent) -> list[str]:
    spellings = _SPELLINGS | ({"PTS": "GPTS", "BH": "BH:GP", "SB": "EGGSB"} if event.rules.by_game_points else {})
    return [re.sub(r"^[^/]+", lambda it: spellings.get(it[0], it[0]), code) for code in tidy(event.rules.tiebreaks)]


def team_standings(event: TeamEvent, tiebreaks: Sequence[str] | None = None, after: int | None = None) -> TeamStandings:
    """After a round, by default the latest that has a result. `tiebreaks` replace the event's own."""
    started = (it.round for it in event.matches if not it.is_bye and (any(it.game_points) or it.result in FORFEITS))
    last = max((round for round in started if after is None or round <= after), default=0)
    criteria, notes = _criteria(event, tiebreaks)
    view = event.competitors.before(last + 1)
    values = _values(event, last, criteria)
    sections, system = by_section(view, view.entrants), system_of(event.system)
    if system.own_score:
        placings = [Placing(it.player, it.place, it.shared, it.reason, None) for it in system.places(view, last)]
    else:
        placer = Placer(view, criteria, values)
        placings = [placing for teams in sections.values() for placing in placer.place(teams)]
    numbers = {placing.player: number for number, placing in enumerate(placings, 1)}

    def row(team: Competitor, place: int, shared: bool, reason: Reason, decided_by: str | None) -> TeamRow:
        cells = tuple(_cell(event.cards[team].get(round), team, numbers) for round in range(1, last + 1))
        who = team, event.name(team), view.entries[team].section, numbers[team]
        return TeamRow(*who, place, shared, *event.totals(team, last), values[team], cells, reason, decided_by)

    counted = [match for match in event.matches if match.round <= last]
    if unfinished := sum(match.result is Result.UNFINISHED for match in counted):
        notes.append(Reason("teams.provisional", count=unfinished))
    if any(it.result is Result.ABSENT and not it.requested for it in counted) and not system.all_play_all:
        notes += [] if system.own_score or event.rules.bye_match_points is not None else [Reason("teams.rounds_off")]
    if event.rules.bye_match_points is None and any(it.result is Result.BYE and not it.requested for it in counted):
        notes += [] if system.own_score else [Reason("teams.bye_drawn")]
    return TeamStandings(last, criteria, tuple(row(*placing) for placing in placings), tuple(notes))


def _criteria(event: TeamEvent, asked: Sequence[str] | None) -> tuple[tuple[Criterion, ...], list[Reason]]:
    system, notes = system_of(event.system), []
    score = _MCMAHON if system.starts_by_rank else GAME_POINTS if event.rules.by_game_points else MATCH_POINTS
    if system.own_score:
        return (Criterion(score.code, system.own_score),), []
    if asked is None:
        own = _own_codes(event)
        if unknown := [code for code in own if not is_team_code(code)]:
            notes.append(Reason("standings.tiebreaks_left_out", codes=tuple(unknown)))
        asked = [code for code in own if code not in unknown] if own else _USUAL[event.tournament.sport]
    codes = [code for code in dict.fromkeys(tidy(asked)) if _IN_CHESS.get(code, code) != score.code]
    edition = edition_of(event.tournament)
    found = [Criterion(code, _GO[code]) if code in _GO else fide_criterion(code, edition, _FIDE) for code in codes]
    # gacrux looks at the matches between those who are level on what it has been asked for, and knows none of Go's.
    for index, criterion in enumerate(found):
        if criterion.is_an_order and (score == _MCMAHON or any(it.code in _GO for it in found[:index])):
            raise Refusal(Reason("teams.mixed_tiebreaks", code=criterion.code))
    return (score, *found), notes


def _values(event: TeamEvent, after: int, criteria: Sequence[Criterion]) -> Values:
    totals = {team: event.totals(team, after) for team in event.teams}

    def value(code: str, team: Competitor) -> float | None:
        matches = [match for round, match in event.cards[team].items() if round <= after and not match.is_bye]
        match code:
            case "MPTS" | "TEAMP":
                return totals[team][0]
            case "GPTS" | "BDW":
                return totals[team][1]
            case "MMS":
                return start_score(event.competitors, team) + totals[team][0] / (event.rules.win or 1)
            case "SOST":
                return sum(totals[match.opponent(team)][0] for match in matches)
            case "MNR":
                return None if (rating := event.rating(team)) is None else math.floor(rating)
        top = int(code[3])
        return sum(it.points[match.side(team)] for match in matches for it in match.boards if it.number <= top)

    values: Values = {
        team: {it.code: value(it.code, team) for it in criteria if not it.edition} for team in event.teams
    }
    if by_fide := [criterion for criterion in criteria if criterion.edition]:
        codes = [it.code if it.modifier("V") else f"{it.code}/V{it.edition}" for it in by_fide]
        for team, found in fide.team_tiebreaks(event, after, codes).items():
            values[team].update(zip((criterion.code for criterion in by_fide), found, strict=True))
    return {team: {it.code: own[it.code] for it in criteria} for team, own in values.items()}


def _cell(match: ScoredMatch | None, team: Competitor, numbers: dict[Competitor, int]) -> str:
    if match is None or match.is_bye:
        return f"-{with_halves(match.game_points[0] if match else 0)}"
    side = match.side(team)
    mark = "*" if match.result is Result.UNFINISHED else ""
    if match.result in FORFEITS:
        mark = "+" if match.match_points[side] else "-"
    return f"{numbers[match.opponent(team)]}{'wb'[side]}{with_halves(match.game_points[side])}{mark}"


@dataclass(frozen=True, slots=True)
class BoardPrize:
    board: int
    """The player's place in the squad. All reserves share the one after the last board."""
    place: int
    player: PlayerId
    team: str
    games: int
    points: float
    by: Literal["percentage", "performance"]
    value: float


def board_prizes(
    event: TeamEvent, after: int, by: Literal["percentage", "performance"], least_games: int | None = None
) -> list[BoardPrize]:
    """Each board's players in order, by the games played at the board: by default at least half of the rounds.

    Of two who are level, the one with more games comes first.
    """
    tournament = event.tournament.before(after + 1)
    least = max(math.ceil(after / 2) if least_games is None else least_games, 1)
    performance = fide_criterion("TPR", edition_of(tournament))
    rated = fide_values(tournament, after, [performance], tournament.entrants) if by == "performance" else {}
    boards: defaultdict[tuple[str, int], list[BoardPrize]] = defaultdict(list)
    for team in event.teams.values():
        for board, player in enumerate(team.players, 1):
            games = [game for game in tournament.cards[player].values() if game.was_played]
            if len(games) >= least:
                points, board = sum(game.points(player) for game in games), min(board, event.rules.boards + 1)
                value = rated[player]["TPR"] or 0 if rated else round(100 * points / len(games), 2)
                prize = BoardPrize(board, 0, player, team.name, len(games), points, by, value)
                boards[tournament.entries[player].section, board].append(prize)
    prizes: list[BoardPrize] = []
    for _, rivals in sorted(boards.items()):
        rivals.sort(key=lambda it: (-it.value, -it.games, name_key(tournament.name(it.player))))
        start = len(prizes)
        for _, level in groupby(rivals, key=lambda it: (it.value, it.games)):
            place = len(prizes) - start + 1
            prizes += [replace(it, place=place) for it in level]
    return prizes
