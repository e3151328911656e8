"""A Swiss as Go plays it: everybody starts level, and equal scores meet."""

from rankbook.tournament.draw import Draw
from rankbook.tournament.systems import Field, PairingSystem, Setting


class Swiss(PairingSystem):
    settings = frozenset(
        {
            Setting.ROUNDS,
            Setting.HANDICAP,
            Setting.BYE,
            Setting.APART,
            Setting.SEEDING,
            Setting.CLUB_GAP,
            Setting.ACCELERATION,
            Setting.TEAMS,
        }
    )
    by_weight = True

    def pair(self, field: Field) -> Draw:
        # numpy is slow to load, and standings do not need it.
        from rankbook.tournament.pairing.by_score import ByScore
        from rankbook.tournament.pairing.weighted import pair_by_weight

        return pair_by_weight(ByScore(field.history, field.free), field, self.planned_rounds(field.tournament))


SYSTEM = Swiss()
