"""Pairing a round, in any system."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from rankbook.model.events import Acceleration, Competitor, Pairing, Sport
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw, set_by_hand
from rankbook.tournament.pairing.checks import Breach, Judge, breaches, check_field, check_results, check_round
from rankbook.tournament.pairing.history import EarlierRounds, with_terms
from rankbook.tournament.scores import baku
from rankbook.tournament.sections import by_section
from rankbook.tournament.systems import Field, Progress, Setting, part_of, system_of
from rankbook.tournament.teams.matches import TeamEvent, about_teams, lineup, seated
from rankbook.tournament.tournament import Tournament

__all__ = ["Breach", "baku_for", "breaches", "by_hand", "pair"]


def pair(
    tournament: Tournament,
    round: int | None = None,
    *,
    players: Sequence[PlayerId] | None = None,
    fixed: Sequence[Pairing] = (),
    rules: CgaSettings | None = None,
    acquainted: Mapping[frozenset[PlayerId], int] | None = None,
    progress: Progress | None = None,
) -> Draw:
    """Pairs a round, by default the next, from the rounds before it. The same arguments always give the same draw.

    `players` are by default those present. `rules` are the rank groups and handicaps of `groups`, by default `cga`.
    `acquainted` counts the games that two players have had at other events: where all else is equal, they are not
    paired. Raises Refusal where the round cannot be paired yet. `progress` first hears 0 when those checks are passed.

    In a team event `fixed` names teams, and `players` are those who can be lined up.
    """
    if tournament.event.teams:
        return _pair_teams(TeamEvent(tournament), round, players, fixed, progress)
    round = tournament.last_round + 1 if round is None else round
    players = tournament.present(round) if players is None else players
    return _pair(tournament, round, players, fixed, rules, acquainted or {}, progress)


def _pair_teams(
    event: TeamEvent,
    round: int | None,
    players: Sequence[PlayerId] | None,
    fixed: Sequence[Pairing],
    progress: Progress | None,
) -> Draw:
    tournament, teams = event.tournament, event.competitors
    if not system_of(teams).takes(Setting.TEAMS):
        raise Refusal(Reason("teams.not_for_teams", system=str(teams.system)))
    round = teams.last_round + 1 if round is None else round
    check_results(tournament.before(round))
    here = set(tournament.present(round) if players is None else players)
    lineups = {team: lineup(event, team, round, here) for team in teams.entrants}
    present = [team for team in teams.present(round) if lineups[team] or round <= teams.last_round]
    try:
        draw = _pair(teams, round, present, fixed, None, {}, progress)
        return seated(event, draw, lineups, lambda it: with_terms(event.tournament.before(round), round, it, None))
    except Refusal as refusal:
        raise Refusal(*(about_teams(problem.reason) for problem in refusal.problems)) from None


def _pair(
    tournament: Tournament,
    round: int,
    players: Sequence[Competitor],
    fixed: Sequence[Pairing],
    rules: CgaSettings | None,
    acquainted: Mapping[frozenset[PlayerId], int],
    progress: Progress | None,
) -> Draw:
    system = system_of(tournament)
    rules = system.group_rules(rules)
    check_round(tournament, round, system.round_limit(tournament, rules))
    notes = check_field(tournament, round, players, fixed)

    history = EarlierRounds(tournament, round)
    guests = {game.black for game in fixed}
    sections = by_section(tournament, [p for p in players if p not in guests])
    draws, done, work = [], 0.0, sum(len(members) ** 2 for members in sections.values()) or 1
    for section, members in sections.items():
        start, done = done, done + len(members) ** 2 / work
        if step := part_of(progress, start, done):
            step(0)
        own = [game for game in fixed if game.white in members]
        members += [game.black for game in own if not game.is_bye]
        draws.append(system.pair(Field(tournament, history, section, members, own, rules, acquainted, step)))
    if not any(draw.pairings for draw in draws):
        raise Refusal(*dict.fromkeys(note for draw in draws for note in draw.notes))
    busy = {game.table for game in history.tournament.missing_results()}
    numbers = (number for number in count(1) if number not in busy)
    tables = [replace(table, table=next(numbers)) for draw in draws for table in draw.tables]
    if tournament.sport is Sport.GO:
        tables = with_terms(history.tournament, round, tables, rules)
    notes += [note for draw in draws for note in draw.notes]
    draw = Draw(round, tuple(tables), tuple(bye for draw in draws for bye in draw.byes), tuple(dict.fromkeys(notes)))
    return _with_warnings(draw, Judge(history, rules), fixed)


def baku_for(tournament: Tournament) -> tuple[Acceleration, ...]:
    """Baku acceleration, for each section. A late entrant who is above the last of its upper half joins that half."""
    if not (rounds := tournament.setup.rounds):
        raise Refusal(Reason("pairing.baku_needs_rounds"))
    boosts: list[Acceleration] = []
    starters = set(tournament.present(1))
    for order in by_section(tournament, system_of(tournament).start_order(tournament)).values():
        for boost in baku([player for player in order if player in starters], rounds, tournament.setup.scoring.win):
            upper = order[: max(map(order.index, boost.players), default=-1) + 1]
            boosts.append(replace(boost, players=frozenset(upper)))
    return tuple(boosts)


def by_hand(
    tournament: Tournament,
    round: int,
    white: Competitor,
    black: Competitor = NOBODY,
    table: int | None = None,
    rules: CgaSettings | None = None,
) -> Pairing:
    """A game or bye of the organiser's, with the proper handicap, in which the stronger player takes White."""
    [pairing] = set_by_hand([Pairing(white, black)])
    if pairing.is_bye:
        return pairing
    if tournament.sport is Sport.GO:
        [pairing] = with_terms(tournament.before(round), round, [pairing], system_of(tournament).group_rules(rules))
    return replace(pairing, table=table)


def _with_warnings(draw: Draw, judge: Judge, fixed: Sequence[Pairing]) -> Draw:
    """Says in the notes, and at the table, which promises a fixed game breaks and which could not be kept."""
    history, notes = judge.history, list(draw.notes)
    by_hand = {player for game in fixed for player in game.players}

    def warned(game: Pairing) -> Pairing:
        if game.white in by_hand:
            notes.extend(Reason("pairing.fixed_anyway", breach=why) for why in judge.broken_promises(game))
            return game
        if not judge.system.by_weight:
            return game
        forced = [Reason("pairing.unavoidable", breach=why) for why in judge.broken_promises(game)]
        siblings = not game.is_bye and history.household(game.white) == history.household(game.black) != ""
        notes.extend(forced)
        reason = sentences(game.reason, Reason("pairing.siblings_meet")) if siblings else game.reason
        return replace(game, reason=sentences(reason, *forced))

    pairings = list(map(warned, draw.pairings))
    if judge.system.by_weight and any(history.meetings(*it.sides) for it in pairings if it.white not in by_hand):
        key = "pairing.no_fresh_pairing_left" if fixed else "pairing.no_fresh_pairing"
        notes.insert(len(draw.notes), Reason(key, round=draw.round))
    return Draw.of(draw.round, pairings, notes)
