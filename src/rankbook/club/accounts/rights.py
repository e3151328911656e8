"""What each role may do. A token's scopes are the same rights."""

from collections.abc import Mapping
from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Right(StrEnum):
    READ = "read"
    """See lists, events and players' pages, but no personal details."""
    RECORD = "record"
    """Enter new results."""
    ORGANISE = "organise"
    """Keep players, events and lists, import and correct."""
    OWN = "own"
    """Decide who has access, and change the club's settings."""


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    ORGANISER = "organiser", _("Organiser")
    VOLUNTEER = "volunteer", _("Volunteer")
    PLAYER = "player", _("Player")


RIGHTS: Mapping[str, frozenset[Right]] = {
    Role.OWNER: frozenset(Right),
    Role.ORGANISER: frozenset({Right.READ, Right.RECORD, Right.ORGANISE}),
    Role.VOLUNTEER: frozenset({Right.READ, Right.RECORD}),
    Role.PLAYER: frozenset({Right.READ}),
}
