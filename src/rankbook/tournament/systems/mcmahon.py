"""McMahon: a Swiss in which everybody starts on a score that follows from their rank."""

from collections.abc import Sequence

from rankbook.model.events import Competitor
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.systems import Setting
from rankbook.tournament.systems.swiss import Swiss
from rankbook.tournament.tournament import Tournament


class McMahon(Swiss):
    settings = Swiss.settings - {Setting.ACCELERATION} | {Setting.BAR}
    starts_by_rank = True

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        unranked = [tournament.name(player) for player in players if not tournament.rank(player)]
        if len(unranked) == len(players):
            raise Refusal(Reason("pairing.mcmahon_needs_ranks"))
        return [Reason("pairing.start_at_floor", names=some(unranked))] if unranked else []

    def score(self, tournament: Tournament, after: int | None = None) -> dict[Competitor, float]:
        return mcmahon_scores(tournament, after)


SYSTEM = McMahon()
