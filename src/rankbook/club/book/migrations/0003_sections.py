"""An event's list of section names becomes rows, each with the limits that its name said."""

import re
from contextlib import suppress
from typing import Any

import django.db.models.deletion
from django.core.exceptions import ValidationError
from django.db import migrations, models

import rankbook.club.book.fields


def limits_in(name: str) -> dict[str, Any]:
    limits: dict[str, Any] = {}
    for number in map(int, re.findall(r"\b(?:u|under)[ -]?([0-9]{1,4})\b", name, re.IGNORECASE)):
        limits |= {"under_age": number} if number < 100 else {"max_rating": number - 1}
    if ratings := re.search(r"\b([0-9]{3,4}) ?[-–] ?([0-9]{2,3}9)\b", name):
        limits |= {"min_rating": int(ratings[1]), "max_rating": int(ratings[2])}
    if ranks := re.search(r"\b([0-9]{1,2}[kd]) ?[-–] ?([0-9]{1,2}[kd])\b", name.lower()):
        ordered = sorted(ranks.groups(), key=lambda rank: int(rank[:-1]) * (-1 if rank[-1] == "k" else 1))
        with suppress(ValidationError):
            weakest, strongest = map(rankbook.club.book.fields.RankField().to_python, ordered)
            limits |= {"weakest": weakest, "strongest": strongest}
    return limits


def name_sections(apps: Any, _: Any) -> None:
    events, entries, sections = (apps.get_model("book", name) for name in ("EventRow", "EntryRow", "SectionRow"))
    names = {event: dict.fromkeys(listed) for event, listed in events.objects.values_list("id", "sections")}
    for event, name in entries.objects.exclude(section="").order_by("id").values_list("event", "section"):
        names[event].setdefault(name)
    sections.objects.bulk_create(
        sections(event_id=event, name=name, order=order, **limits_in(name))
        for event, listed in names.items()
        for order, name in enumerate(listed)
    )


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0002_pending_replay"),
    ]

    operations = [
        migrations.CreateModel(
            name="SectionRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("order", models.PositiveIntegerField(default=0)),
                ("weakest", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("strongest", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("min_rating", models.IntegerField(blank=True, null=True)),
                ("max_rating", models.IntegerField(blank=True, null=True)),
                ("under_age", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "event",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="section_rows",
                        to="book.eventrow",
                    ),
                ),
            ],
            options={
                "ordering": ("order", "id"),
                "constraints": [models.UniqueConstraint(fields=("event", "name"), name="one_section")],
            },
        ),
        migrations.RunPython(name_sections),
        migrations.RemoveField(
            model_name="eventrow",
            name="sections",
        ),
    ]
