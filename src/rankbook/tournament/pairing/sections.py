"""Parts of an event that are paired, or reported, on their own."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from rankbook.model.games import Games
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rules.cga.settings import CgaSettings, Group
from rankbook.tournament.pairing.plan import usual_rules
from rankbook.tournament.standings.limits import Limits, outside_limits
from rankbook.tournament.tournament import Tournament


def in_sections(tournament: Tournament, sections: Mapping[str, Collection[PlayerId]]) -> Tournament:
    """Everybody goes to the section that lists them, or else to the first without a list whose name takes them.

    `U12`, `Under 1400` and `20k-11k` are names with limits, and `Open` takes anybody.
    """
    placed = {player: name for name, players in sections.items() for player in players}
    for name in (name for name, players in sections.items() if not players):
        limits = Limits.from_name(name)
        if limits.under_age and not tournament.first_day:
            raise Refusal(Reason("pairing.ages_need_date", section=name))
        outside = outside_limits(_moved(tournament, dict.fromkeys(tournament.entries, name)))
        for player, entry in tournament.entries.items():
            unknown = (limits.under_age and not tournament.players[player].born) or (limits.ranks and not entry.rank)
            if player not in outside and not unknown:
                placed.setdefault(player, name)
    if left := [tournament.name(player) for player in tournament.entrants if player not in placed]:
        raise Refusal(Reason("pairing.no_section", names=some(left)))
    return _moved(tournament, placed)


def with_novices_apart(tournament: Tournament, rules: CgaSettings) -> Tournament:
    groups = _groups(tournament, rules)
    return _moved(tournament, {player: group.name for player, group in groups.items() if group.novice})


def champions_record(tournament: Tournament, rules: CgaSettings | None = None) -> Record:
    """What the association rates: the games that dan players played, with their opponents from lower groups."""
    rules = rules or usual_rules()
    champions = {player for player, group in _groups(tournament, rules).items() if group == rules.champions}
    games = [game for game in tournament.games if game.was_played and champions.intersection(game.players)]
    if not games:
        raise Refusal(Reason("pairing.no_champions", rank=rules.champions.weakest))
    seated = {player for game in games for player in game.players}
    entries = {player: entry for player, entry in tournament.entries.items() if player in seated}
    return Record(
        {player: tournament.players[player] for player in entries},
        {0: replace(tournament.event, entries=entries, setup=replace(tournament.setup, apart=(), acceleration=()))},
        Games(game._replace(event=0) for game in games),
    )


def _groups(tournament: Tournament, rules: CgaSettings) -> dict[PlayerId, Group]:
    return {player: rules.group(entry.rank) for player, entry in tournament.entries.items() if entry.rank}


def _moved(tournament: Tournament, sections: Mapping[PlayerId, str]) -> Tournament:
    return tournament.with_entries({p: replace(tournament.entries[p], section=name) for p, name in sections.items()})
