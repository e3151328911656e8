"""A family's link belongs to the household, and no longer to one child."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def link_households(apps: Any, schema_editor: Any) -> None:
    for link in apps.get_model("publishing", "FamilyLink").objects.all():
        player = link.player
        while player.merged_into:
            player = player.merged_into
        link.household = player.household_row
        link.save()
    if schema_editor.connection.vendor == "postgresql":  # it alters no table that has checks pending
        schema_editor.connection.check_constraints()


def household(*, null: bool = False) -> Any:
    return models.ForeignKey("book.household", django.db.models.deletion.CASCADE, related_name="+", null=null)


class Migration(migrations.Migration):
    dependencies = [("book", "0006_people"), ("publishing", "0001_initial")]

    operations = [
        migrations.AddField("familylink", "household", household(null=True)),
        migrations.RunPython(link_households),
        migrations.AlterField("familylink", "household", household()),
        migrations.RemoveField("familylink", "player"),
    ]
