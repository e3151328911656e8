import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("book", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.CharField(blank=True, max_length=160)),
                ("titles", models.BooleanField(default=False)),
                ("events", models.BooleanField(default=False)),
                ("players", models.BooleanField(default=False)),
                ("verification", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="FamilyLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret", models.CharField(max_length=64, unique=True)),
                ("made", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.playerrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PublicList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "rating_list",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="public", to="book.ratinglist"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unlisted",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.playerrow"
                    ),
                ),
            ],
        ),
    ]
