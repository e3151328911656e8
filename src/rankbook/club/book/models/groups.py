"""What players belong to. Each is a row of its own, so that its name can change, or be shared with another."""

from typing import Any

from django.db import models

from rankbook.model.players import name_key


class Group(models.Model):
    name = models.CharField(max_length=200)
    key = models.TextField(db_index=True, editable=False)
    """`name_key` of the name."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        super().save(*args, **kwargs)


class School(Group):
    pass


class SchoolClass(Group):
    name = models.CharField(max_length=100)
    school = models.ForeignKey(School, models.PROTECT, null=True, editable=False, related_name="classes")
    """None for a class of children whose school is not given."""


class Household(Group):
    """Has the family's link and its account. One without a name goes by its children's."""

    name = models.CharField(max_length=200, blank=True)


class Guardian(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, editable=False, related_name="guardians")
    name = models.CharField(max_length=200, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    email = models.EmailField(blank=True)
    language = models.CharField(max_length=20, blank=True)
    """Blank for the club's."""

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name or self.email or self.phone
