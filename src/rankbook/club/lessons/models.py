"""What a lesson adds to an event that is run here. Its attendance is the event's entries."""

from django.db import models

from rankbook.club.book.models import EventRow


class LessonRow(models.Model):
    event = models.OneToOneField(EventRow, models.CASCADE, primary_key=True, related_name="lesson")
    class_name = models.CharField(max_length=100, blank=True)
    """Blank for the whole club. A name and not a row, as a club's class takes children from several schools."""
    school = models.CharField(max_length=200, blank=True)
    """Where only one school's class of that name is meant."""
    paused = models.BooleanField(default=False)
    """A result then starts no new game."""
