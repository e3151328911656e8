import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("book", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="link",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="book.playerrow"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="accounts",
                to="book.playerrow",
            ),
        ),
    ]
