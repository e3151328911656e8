"""What a lesson adds to an event that is run here. Its attendance is the event's entries."""

from django.db import models

from rankbook.club.book.models import EventRow, School, SchoolClass


class LessonRow(models.Model):
    event = models.OneToOneField(EventRow, models.CASCADE, primary_key=True, related_name="lesson")
    school_row = models.ForeignKey(School, models.PROTECT, null=True, related_name="+")
    """Where only one school's children are meant."""
    paused = models.BooleanField(default=False)
    """A result then starts no new game."""


class LessonClass(models.Model):
    """A club's class takes children from several schools, each of which has a row for it. A club's lesson has none."""

    lesson = models.ForeignKey(LessonRow, models.CASCADE, related_name="classes")
    class_row = models.ForeignKey(SchoolClass, models.PROTECT, related_name="+")
