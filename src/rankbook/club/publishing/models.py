from django.db import models
from django.utils import timezone

from rankbook.club.book.models import Household, PlayerRow, RatingList

LONGEST_ADDRESS = 160
"""Leaves room for a serial number's page within what a certificate's QR code can hold."""


class Site(models.Model):
    """The one row that says what is public. Without it, nothing is."""

    address = models.CharField(max_length=LONGEST_ADDRESS, blank=True)
    """Where the public pages are on the web, ending in a slash."""
    titles = models.BooleanField(default=False)
    events = models.BooleanField(default=False)
    players = models.BooleanField(default=False)
    verification = models.BooleanField(default=False)
    under_way = models.BooleanField(default=False)
    ladders = models.BooleanField(default=False)
    seasons = models.BooleanField(default=False)
    families = models.BooleanField(default=False)
    """Each family's page is published too, encrypted under its link."""


class PublicList(models.Model):
    rating_list = models.OneToOneField(RatingList, models.CASCADE, related_name="public")


class Unlisted(models.Model):
    """A player whom no public page names."""

    player = models.OneToOneField(PlayerRow, models.CASCADE, related_name="+")


class FamilyLink(models.Model):
    """Opens the page of the children who are in a household now."""

    household = models.ForeignKey(Household, models.CASCADE, related_name="+")
    secret = models.CharField(max_length=64, unique=True)
    """Stored as it is, so that a teacher can hand the same link out again."""
    made = models.DateTimeField(default=timezone.now)
