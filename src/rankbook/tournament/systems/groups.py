"""The children's rating tournament: games within a rulebook's rank groups, with its handicaps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rankbook.model.events import Competitor
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.settings import CgaSettings, RankGroup
from rankbook.tournament.draw import Draw
from rankbook.tournament.sections import moved
from rankbook.tournament.systems import Field, PairingSystem, Setting
from rankbook.tournament.tournament import Tournament


class RankGroups(PairingSystem):
    settings = frozenset({Setting.ROUNDS, Setting.APART, Setting.NOVICES})
    in_rank_groups = by_weight = True

    def pair(self, field: Field) -> Draw:
        # numpy is slow to load, and standings do not need it.
        from rankbook.tournament.pairing.by_group import ByGroup
        from rankbook.tournament.pairing.weighted import pair_by_weight

        rules = self.group_rules(field.rules)
        rounds = self.round_limit(field.tournament, rules)
        return pair_by_weight(ByGroup(field.history, field.free, rules, rounds), field, rounds)

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        if unranked := [tournament.name(player) for player in players if not tournament.rank(player)]:
            raise Refusal(Reason("pairing.groups_need_ranks", names=some(unranked)))
        return []

    def group_rules(self, rules: CgaSettings | None) -> CgaSettings:
        return rules or usual_rules()

    def round_limit(self, tournament: Tournament, rules: CgaSettings | None = None) -> int:
        return tournament.setup.rounds or self.group_rules(rules).games


SYSTEM = RankGroups()


@cache
def usual_rules() -> CgaSettings:
    return load_rulebook("cga").settings_as(CgaSettings)


def with_novices_apart(tournament: Tournament, rules: CgaSettings) -> Tournament:
    groups = _groups(tournament, rules)
    return moved(tournament, {player: group.name for player, group in groups.items() if group.novice})


def champions_record(tournament: Tournament, rules: CgaSettings | None = None) -> Record:
    """What the association rates: the games that dan players played, with their opponents from lower groups."""
    rules = rules or usual_rules()
    champions = {player for player, group in _groups(tournament, rules).items() if group == rules.champions}
    games = tuple(game for game in tournament.games if game.was_played and champions.intersection(game.players))
    if not games:
        raise Refusal(Reason("pairing.no_champions", rank=rules.champions.weakest))
    rated = replace(tournament, games=games).with_setup(apart=(), acceleration=())
    return rated.among({player for game in games for player in game.players}).record()


def _groups(tournament: Tournament, rules: CgaSettings) -> dict[PlayerId, RankGroup]:
    return {player: rules.group(entry.rank) for player, entry in tournament.entries.items() if entry.rank}
