from typing import Any

from django.db import migrations


def uncompress(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL would compress the order at every climb, which takes longer than all else that a result does."""
    if schema_editor.connection.vendor == "postgresql":
        for column in ("order", "ratings"):
            schema_editor.execute(f'ALTER TABLE cache_ladder ALTER "{column}" SET STORAGE EXTERNAL')
    apps.get_model("ladders", "LadderCache").objects.update(version="")  # the order's ids now take four bytes each
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("ladders", "0002_answers_and_holidays")]

    operations = [migrations.RunPython(uncompress)]
