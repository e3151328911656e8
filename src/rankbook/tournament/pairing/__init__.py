"""Pairing a round, in any of the five systems."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rankbook.model.events import Sport, System
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw, Fixed, Table
from rankbook.tournament.pairing.breaches import WEIGHTED, Breach, Judge, breaches
from rankbook.tournament.pairing.history import History
from rankbook.tournament.pairing.plan import by_section, group_rules, later_fields, planned_rounds
from rankbook.tournament.pairing.readiness import check_field, check_round
from rankbook.tournament.pairing.terms import with_terms
from rankbook.tournament.tournament import Tournament

__all__ = ["Breach", "breaches", "pair", "planned_rounds"]


def pair(
    tournament: Tournament,
    round: int | None = None,
    *,
    players: Sequence[PlayerId] | None = None,
    fixed: Sequence[Fixed] = (),
    rules: CgaSettings | None = None,
    acquainted: Mapping[frozenset[PlayerId], int] | None = None,
) -> Draw:
    """Pairs a round, by default the next, from the rounds before it. The same arguments always give the same draw.

    `players` are by default those present. `rules` are the rank groups and handicaps of `groups`, by default `cga`.
    `acquainted` counts the games that two players have had at other events: where all else is equal, they are not
    paired. Raises Refusal where the round cannot be paired yet.
    """
    round = tournament.last_round + 1 if round is None else round
    rules = group_rules(tournament, rules)
    players = tournament.present(round) if players is None else players
    check_round(tournament, round, planned_rounds(tournament, rules))
    check_field(tournament, round, players, fixed)

    history = History(tournament, round)
    guests = {game.black: game.white for game in fixed if game.black != NOBODY}
    draws = []
    for section, members in by_section(tournament, [p for p in players if p not in guests]).items():
        by_hand = [game for game in fixed if game.white in members]
        members += [game.black for game in by_hand if game.black != NOBODY]
        draws.append(_pair_section(tournament, history, section, members, by_hand, rules, acquainted or {}))
    tables = [replace(table, number=n) for n, table in enumerate((t for draw in draws for t in draw.tables), 1)]
    if tournament.sport is Sport.GO:
        tables = with_terms(history.tournament, round, tables, rules)
    notes = dict.fromkeys([*_field_notes(tournament, players), *(note for draw in draws for note in draw.notes)])
    draw = Draw(round, tuple(tables), tuple(bye for draw in draws for bye in draw.byes), tuple(notes))
    return _with_warnings(draw, Judge(history, rules), fixed)


def _pair_section(
    tournament: Tournament,
    history: History,
    section: str,
    players: list[PlayerId],
    fixed: list[Fixed],
    rules: CgaSettings | None,
    acquainted: Mapping[frozenset[PlayerId], int],
) -> Draw:
    """Each system's libraries are slow to load, so only the one in use is imported."""
    if tournament.system is System.DUTCH:
        from rankbook.tournament.dutch import pair_dutch

        return pair_dutch(tournament, history.round, players, fixed)
    if tournament.system is System.ROUND_ROBIN:
        from rankbook.tournament.round_robin import pair_round_robin

        return pair_round_robin(tournament, history.round, players, fixed)

    from rankbook.tournament.pairing.by_group import ByGroup
    from rankbook.tournament.pairing.by_score import ByScore
    from rankbook.tournament.pairing.weighted import pair_by_weight

    seated = {player for game in fixed for player in game}
    free = [player for player in players if player not in seated]
    planned = planned_rounds(tournament, rules)
    method = ByGroup(history, free, rules, planned or rules.games) if rules else ByScore(history, free)
    return pair_by_weight(method, fixed, later_fields(tournament, history.round, section, planned), acquainted)


def _field_notes(tournament: Tournament, players: Sequence[PlayerId]) -> list[Reason]:
    notes = []
    unranked = [tournament.name(player) for player in players if not tournament.rank(player)]
    if unranked and tournament.system is System.MCMAHON:
        notes.append(Reason("pairing.start_at_floor", names=some(unranked)))
    if unconfirmed := [tournament.name(player) for player in players if not tournament.entries[player].confirmed]:
        notes.append(Reason("pairing.unconfirmed", names=some(unconfirmed)))
    return notes


def _with_warnings(draw: Draw, judge: Judge, fixed: Sequence[Fixed]) -> Draw:
    """Says in the notes, and at the table, which promises a fixed game breaks and which could not be kept."""
    by_hand, notes = set(map(frozenset, fixed)), list(draw.notes)
    weighted = judge.tournament.system in WEIGHTED

    def warned(game: Fixed, reason: Reason) -> Reason:
        if frozenset(game) in by_hand:
            notes.extend(Reason("pairing.fixed_anyway", breach=why) for why in judge.broken_promises(game))
            return reason
        if not weighted:
            return reason
        forced = [Reason("pairing.unavoidable", breach=why) for why in judge.broken_promises(game)]
        if game.black != NOBODY and judge.history.household(game.white) == judge.history.household(game.black) != "":
            reason = sentences(reason, Reason("pairing.siblings_meet"))
        notes.extend(forced)
        return sentences(reason, *forced)

    tables: list[Table] = [replace(t, reason=warned(Fixed(t.white, t.black), t.reason)) for t in draw.tables]
    byes = [replace(bye, reason=warned(Fixed(bye.player), bye.reason)) for bye in draw.byes]
    games = [*(Fixed(t.white, t.black) for t in tables), *(Fixed(bye.player) for bye in byes)]
    if weighted and any(judge.history.meetings(*game) for game in games if frozenset(game) not in by_hand):
        key = "pairing.no_fresh_pairing_left" if fixed else "pairing.no_fresh_pairing"
        notes.insert(len(draw.notes), Reason(key, round=draw.round))
    return Draw(draw.round, tuple(tables), tuple(byes), tuple(notes))
