from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0006_people"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("go-school", "go-school"),
                    ("chess-academy", "chess-academy"),
                    ("adult-club", "adult-club"),
                    ("game-server", "game-server"),
                    ("association", "association"),
                ],
                max_length=20,
            ),
        ),
    ]
