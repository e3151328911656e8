"""What `pair` is told about one round, and what it answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.event_options import SetupOptions, SystemOptions, TeamOptions
from rankbook.cli.options import finite, gathered
from rankbook.cli.output import progress_bar
from rankbook.cli.report import Report, table_of
from rankbook.formats.reports import draw_json
from rankbook.formats.sheets.writing import games_table
from rankbook.formats.tables import Cell, Table
from rankbook.model.events import Apart, HandicapRule, Pairing, Seeding, Sport
from rankbook.model.games import UNPAIRED, Game, Games, Result
from rankbook.model.players import NOBODY, PlayerId, name_key, player_meant
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import pair
from rankbook.tournament.pairing.checks import check_results, check_round
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import competitors_of
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say

# The flags of `pair` that shape one round: who is there, what is set by hand, and the terms of play.


if TYPE_CHECKING:
    from rankbook.tournament.tournament import Tournament

_MOST_STONES = 9
_HANDICAPS = {
    "none": HandicapRule(),
    "full": HandicapRule(_MOST_STONES),
    **{f"minus-{stones}": HandicapRule(_MOST_STONES, stones) for stones in (1, 2, 3)},
}


@dataclass(frozen=True)
class RoundOptions:
    absent: tuple[str, ...]
    present: tuple[str, ...]
    withdraw: tuple[str, ...]
    enter: tuple[str, ...]
    fix: tuple[tuple[str, str], ...]
    give_bye: tuple[str, ...]
    apart: tuple[tuple[str, str], ...]
    club_gap: int | None
    seeding: str | None
    handicap: str | None
    komi: float | None
    novice_size: str | None
    fide_rated: bool
    baku: bool

    def applied(self, tournament: "Tournament") -> "Tournament":
        from rankbook.tournament.pairing import baku_for
        from rankbook.tournament.systems import system_of
        from rankbook.tournament.teams.matches import competitors_of

        competitors, setup = competitors_of(tournament), tournament.setup
        self._check_system(competitors)
        apart = (*competitors.setup.apart, *(Apart(frozenset(players_meant(competitors, two))) for two in self.apart))
        boosts = setup.teams.acceleration if setup.teams else setup.acceleration
        if self.baku and not boosts:
            boosts = baku_for(competitors)
        if setup.teams:
            tournament = tournament.with_setup(teams=replace(setup.teams, apart=apart, acceleration=boosts))
        else:
            tournament = tournament.with_setup(apart=apart, acceleration=boosts)
        usual = system_of(competitors).usual_handicap if setup.handicap == HandicapRule() else None
        seeding = self.seeding and Seeding(self.seeding)
        given: dict[str, Any] = {
            "club_gap": self.club_gap,
            "early_seeding": seeding,
            "late_seeding": seeding,
            "handicap": _HANDICAPS.get(self.handicap or "", usual),
            "novice_size": self.novice_size and int(self.novice_size),
            "fide_rated": self.fide_rated or None,
        }
        tournament = tournament.with_setup(**{name: value for name, value in given.items() if value is not None})
        if self.komi is None:
            return tournament
        return replace(tournament, sport=Sport.GO, event=replace(tournament.event, komi=self.komi))

    def _check_system(self, tournament: "Tournament") -> None:
        """A flag that would be ignored is refused."""
        from rankbook.tournament.systems import Setting, system_of

        flags = {
            "--apart": (self.apart, Setting.APART),
            "--club-gap": (self.club_gap is not None, Setting.CLUB_GAP),
            "--seeding": (self.seeding, Setting.SEEDING),
            "--handicap": (self.handicap, Setting.HANDICAP),
            "--komi": (self.komi is not None, Setting.HANDICAP),
            "--novice-size": (self.novice_size, Setting.NOVICES),
            "--fide-rated": (self.fide_rated, Setting.FIDE_RATED),
            "--baku": (self.baku, Setting.ACCELERATION),
        }
        system, name = system_of(tournament), str(tournament.system)
        if idle := [flag for flag, (given, setting) in flags.items() if given and not system.takes(setting)]:
            raise Refusal(*(Reason("tournament.flag_not_for_system", flag=flag, system=name) for flag in idle))

    def fixed(self, tournament: "Tournament") -> list[Pairing]:
        """`tournament` is that of the competitors."""
        games = [Pairing(white, black) for white, black in (players_meant(tournament, two) for two in self.fix)]
        return games + [Pairing(player) for player in players_meant(tournament, self.give_bye)]


def players_meant(tournament: "Tournament", names: tuple[str, ...]) -> list[PlayerId]:
    return [player_meant(tournament.players, name) for name in names]


shapes_round = gathered(
    "options",
    RoundOptions,
    (
        click.option("--absent", multiple=True, metavar="NAME", help="Misses this round."),
        click.option("--present", multiple=True, metavar="NAME", help="Is here. Whoever is not named is absent."),
        click.option("--withdraw", multiple=True, metavar="NAME", help="Misses this round and all later ones."),
        click.option("--enter", multiple=True, metavar="NAME", help="Joins a tournament file from the players sheet."),
        click.option("--fix", multiple=True, nargs=2, metavar="WHITE BLACK", help="A game set by hand."),
        click.option("--give-bye", multiple=True, metavar="NAME", help="A bye given by hand."),
        click.option("--apart", multiple=True, nargs=2, metavar="NAME NAME", help="Two who are not to meet."),
        click.option(
            "--club-gap",
            type=click.IntRange(0, 99),
            metavar="N",
            help="The score gap preferred to a game between clubmates. Default: 3 in mcmahon, 0 in swiss.",
        ),
        click.option(
            "--seeding",
            type=click.Choice([seeding.value for seeding in Seeding]),
            help="The first of eight equals meets the eighth, the fifth (default), or one of the last four.",
        ),
        click.option("--handicap", type=click.Choice(list(_HANDICAPS)), help="Stones for the difference in rank."),
        click.option("--komi", type=click.FloatRange(-99, 99), callback=finite, metavar="N", help="In an even game."),
        click.option("--novice-size", type=click.Choice(["9", "13", "19"]), help="The board for two novices."),
        click.option("--fide-rated", is_flag=True, help="dutch: do not keep siblings and schoolmates apart."),
        click.option(
            "--baku", is_flag=True, help="dutch, swiss: accelerate the first half of the rounds, as FIDE does."
        ),
    ),
)


# A round paired from files, and its rows for the games sheet.


@dataclass(frozen=True)
class RoundReport:
    tournament: Tournament
    draw: Draw
    absences: list[tuple[PlayerId, int]]
    """Who misses which round, where the files do not say so yet."""
    day: date | None
    notes: list[Reason]

    def report(self) -> Report:
        answer = draw_json(self.tournament, self.draw)
        return Report(answer, [self._sheet()], self._screen(answer))

    def _sheet(self) -> Table:
        tournament = self.tournament
        games = [game._replace(date=self.day or game.date) for game in self.draw.games(tournament)]
        blank = Game(NOBODY, NOBODY, Result.ABSENT, games[0].date, event=tournament.event_id)
        games += [blank._replace(white=player, round=round) for player, round in self.absences]
        table = games_table(Record(dict(tournament.players), {tournament.event_id: tournament.event}, Games(games)))
        return table._replace(rows=list(table.rows))

    def _screen(self, answer: dict[str, Any]) -> list[Table | str]:
        games = answer["games"]

        def label(player: PlayerId) -> str:
            return f"{self.tournament.name(player)} {self.tournament.rank(player) or ''}".strip()

        columns = ["table", "section"] if any(game["section"] for game in games) else ["table"]
        columns += ["white", "black", *["handicap", "komi"] * (self.tournament.sport is Sport.GO)]
        columns += ["size", "reason"] if len({game["size"] for game in games}) > 1 else ["reason"]
        shown: list[dict[str, Cell]] = [
            game | {"white": label(table.white), "black": label(table.black)}
            for game, table in zip(games, self.draw.tables, strict=True)
        ]
        shown += [
            {"white": label(bye.white), "black": "bye", "reason": said["reason"]}
            for said, bye in zip(answer["byes"], self.draw.byes, strict=True)
        ]
        title = say(Reason("tournament.round_title", event=self.tournament.event.name, round=self.draw.round))
        if not self.draw.matches:
            return [title, table_of("pairings", shown, columns)]
        name = competitors_of(self.tournament).name
        matches = [it | {"tables": list(map(str, it["tables"]))} for it in answer["matches"]]
        byes = (it for it in self.draw.matches if it.is_bye)
        matches += [{"first": name(it.white), "second": "bye", "reason": it.reason and say(it.reason)} for it in byes]
        teams = table_of("matches", matches, ["first", "second", "tables", "reason"])
        return [title, teams, table_of("pairings", shown, columns[:-1])]


def pair_round(
    record: Record,
    round: int | None,
    setup: SetupOptions,
    teams: TeamOptions,
    variant: SystemOptions,
    options: RoundOptions,
) -> RoundReport:
    late = [player_meant(record.players, name) for name in options.enter]
    tournament = variant.applied(teams.applied(setup.tournament(record, late)))
    try:
        competitors = competitors_of(tournament)
    except Refusal as refusal:
        raise Refusal(*refusal.problems, Reason("teams.try_players")) from None
    tournament = options.applied(tournament)
    round = competitors.last_round + 1 if round is None else round
    system = system_of(competitors)
    rules = setup.group_rules if system.in_rank_groups else None
    limit = system.round_limit(competitors, rules)
    if tournament.event.teams:
        check_results(tournament.before(round))
    check_round(competitors, round, limit)
    planned = limit or system.planned_rounds(competitors, rules)

    away = dict.fromkeys(_meant(tournament, options.absent), range(round, round + 1))
    if here := set(_meant(tournament, options.present)):
        away |= {player: range(round, round + 1) for player in tournament.entrants if player not in here}
    away |= dict.fromkeys(_meant(tournament, options.withdraw), range(round, max(planned or 0, round) + 1))
    players = [player for player in tournament.present(round) if player not in away]
    listed = record.events[tournament.event_id].entries if record.events else {}
    joining = [player for player in players if player not in listed and not tournament.cards[player] and round > 1]
    # A reserve, or somebody in a system without a round for everybody, has missed nothing by having had no game.
    everybody_plays = system.seats_everybody and not tournament.event.teams
    missed = [(player, number) for player in joining for number in range(1, round) if everybody_plays]
    missed += [(p, number) for p, rounds in away.items() for number in rounds if not tournament.is_absent(p, number)]
    named = tournament.setup.system or (tournament.setup.teams and tournament.setup.teams.system)
    notes = [] if named else [Reason("tournament.system_assumed", system=str(competitors.system))]
    notes += _notes(tournament, round, players, joining) if everybody_plays else []
    if options.withdraw and not planned:
        notes.append(Reason("tournament.withdrawal_needs_rounds"))

    for player, number in missed:
        entry = tournament.entries[player]
        tournament = tournament.with_entries({player: replace(entry, absent=entry.absent | {number})})
    fixed, acquainted = options.fixed(competitors), system.acquaintance(_other_games(record, tournament))
    absences = missed if system.waits_for_results else []
    with progress_bar(Reason("pairing.working", round=round)) as progress:
        draw = pair(
            tournament, round, players=players, fixed=fixed, rules=rules, acquainted=acquainted, progress=progress
        )
    return RoundReport(tournament, draw, absences, setup.date.date() if setup.date else None, [*notes, *draw.notes])


def _meant(tournament: Tournament, names: tuple[str, ...]) -> list[PlayerId]:
    """A team's name stands for its whole squad."""
    squads = {name_key(team.name): team.players for team in tournament.event.teams}
    return [p for name in names for p in squads.get(name_key(name)) or players_meant(tournament, (name,))]


def _notes(tournament: Tournament, round: int, players: list[PlayerId], joining: list[PlayerId]) -> list[Reason]:
    notes, system = [], system_of(tournament)
    if joining:
        notes.append(Reason("tournament.joining", names=some([tournament.name(p) for p in joining]), round=round))
    back = [player for player in players if player not in joining and tournament.is_absent(player, round - 1)]
    if back and round > tournament.last_round and not system.all_play_all and not system.own_score:
        notes.append(Reason("tournament.back", names=some([tournament.name(player) for player in back])))
    return notes


def _other_games(record: Record, tournament: Tournament) -> Iterator[Game]:
    """The entrants' games at the files' other events."""
    others = (game for game in record.games if game.event != tournament.event_id and game.result not in UNPAIRED)
    return (game for game in others if game.white in tournament.entries)
