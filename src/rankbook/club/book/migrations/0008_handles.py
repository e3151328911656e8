from typing import Any

from django.db import migrations, models


def find_programs_players(apps: Any, schema_editor: Any) -> None:
    """The log knows a token by its name."""
    logged = apps.get_model("book", "AuditEntry").objects.filter(
        action__in=("audit.player_added", "audit.game_recorded"),
        user=None,
        actor__in=apps.get_model("accounts", "Token").objects.values("name"),
    )
    named = models.Q(id__in=logged.values("player")) | models.Q(id__in=logged.values("opponent"))
    apps.get_model("book", "PlayerRow").objects.filter(named).update(named_by_program=True)
    if schema_editor.connection.vendor == "postgresql":  # it alters no table that has checks pending
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("book", "0007_club_kind")]

    operations = [
        migrations.AddField("playerrow", "named_by_program", models.BooleanField(default=False, editable=False)),
        migrations.RunPython(find_programs_players, migrations.RunPython.noop),
    ]
