"""What the matcher keeps. Both tables hold digests, and no readable name."""

from django.db import models

from rankbook.club.book.models.club import Import
from rankbook.club.book.models.players import PlayerRow


class LookupKey(models.Model):
    """One way to find a player: a spelling, a part of one, or a number. Derived from the player's row."""

    key = models.BigIntegerField(db_index=True)
    player = models.BigIntegerField(db_index=True)

    class Meta:
        db_table = "cache_lookup_key"


class RememberedAnswer(models.Model):
    """A teacher said that somebody who is written in this way is this player."""

    written = models.BigIntegerField(db_index=True)
    """Of the name, school, birth year and numbers."""
    strength = models.CharField(max_length=40, blank=True)
    """The rank or rating that stood beside them."""
    context = models.BigIntegerField(null=True)
    """Of the file or sender that was asked about."""
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
