from django.db import models
from django.utils import timezone


class KeptAnswer(models.Model):
    key = models.CharField(max_length=64, unique=True)
    """The digest of the token's id and the caller's key."""
    request = models.CharField(max_length=64)
    """The digest of what was asked."""
    status = models.PositiveSmallIntegerField()
    body = models.TextField(null=True)
    """None once a player whom it named has been erased."""
    time = models.DateTimeField(default=timezone.now, db_index=True)
