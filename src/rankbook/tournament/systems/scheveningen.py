"""Scheveningen: every player of one team meets every player of the other. Game points decide."""

from collections.abc import Sequence
from dataclasses import replace

from rankbook.model.events import Competitor, Pairing, TeamRules
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw
from rankbook.tournament.systems import Field, PairingSystem, Setting
from rankbook.tournament.tournament import Tournament


class Scheveningen(PairingSystem):
    settings = frozenset({Setting.CYCLES, Setting.HANDICAP, Setting.TEAMS})
    all_play_all = True

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        if not tournament.setup.teams or len(tournament.entries) != 2:
            raise Refusal(Reason("teams.scheveningen_needs_two"))
        return []

    def pair(self, field: Field) -> Draw:
        """The teams take White in turn. A return cycle reverses every colour."""
        boards, rounds = _boards(field.tournament), self.planned_rounds(field.tournament)
        if field.round > rounds:
            raise Refusal(Reason("teams.scheveningen_over", count=rounds))
        cycle, within = divmod(field.round - 1, boards)
        white, black = field.tournament.entrants[:: -1 if (cycle + within) % 2 else 1]
        reason = Reason("teams.scheveningen", team=field.tournament.name(white))
        return Draw.of(field.round, [Pairing(white, black, reason)])

    def planned_rounds(self, tournament: Tournament, rules: CgaSettings | None = None) -> int:
        return _boards(tournament) * tournament.setup.cycles

    def team_rules(self, rules: TeamRules) -> TeamRules:
        return replace(rules, colours="W", by_game_points=True)

    def board_order(self, team: Competitor, round: int, lineup: Sequence[PlayerId]) -> Sequence[PlayerId]:
        """The first team stays seated, and the second moves up a board each round."""
        step = 0 if team == 1 else (round - 1) % len(lineup)
        return [*lineup[step:], *lineup[:step]]


SYSTEM = Scheveningen()


def _boards(tournament: Tournament) -> int:
    return max(tournament.setup.teams.boards if tournament.setup.teams else 0, 1)
