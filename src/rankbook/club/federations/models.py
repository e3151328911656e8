from django.db import models

from rankbook.club.book.fields import RankField
from rankbook.club.book.models import PlayerRow
from rankbook.model.events import OfficialScale
from rankbook.model.reasons import Reason


class OfficialRating(models.Model):
    """What a federation gave a player on a day. It seeds events, and moves none of the club's own ratings.

    Rows are only added, so that an undo brings back what held before. Of one day's, the newest holds.
    """

    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="official_ratings")
    scale = models.CharField(max_length=20)
    """An `OfficialScale`."""
    date = models.DateField()
    rating = models.FloatField(null=True)
    """None where the federation lists them as unrated."""
    rank = RankField(null=True)
    number = models.CharField(max_length=40, blank=True)
    """Under which the federation's list has them. Blank for a rating from an entry sheet."""

    @property
    def title(self) -> Reason:
        return scale_title(OfficialScale(self.scale))


class Affiliation(models.Model):
    """The federation to which the club sends its results in one game."""

    sport = models.CharField(max_length=10, unique=True)
    federation = models.CharField(max_length=10)


def scale_title(scale: OfficialScale | None) -> Reason:
    return _TITLES[scale]


_TITLES = {
    None: Reason("federation.scale_club"),
    OfficialScale.FIDE: Reason("federation.scale_fide"),
    OfficialScale.FIDE_RAPID: Reason("federation.scale_fide_rapid"),
    OfficialScale.FIDE_BLITZ: Reason("federation.scale_fide_blitz"),
    OfficialScale.CFC: Reason("federation.scale_cfc"),
    OfficialScale.CFC_QUICK: Reason("federation.scale_cfc_quick"),
    OfficialScale.EGD: Reason("federation.scale_egd"),
    OfficialScale.AGA: Reason("federation.scale_aga"),
}
