import django.db.models.deletion
from django.db import migrations, models

import rankbook.club.book.fields
import rankbook.club.day.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("book", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="day",
                        serialize=False,
                        to="book.eventrow",
                    ),
                ),
                ("closed", models.BooleanField(default=False)),
                ("novices_apart", models.BooleanField(default=False)),
                ("schools_apart", models.BooleanField(default=False)),
                ("announcement", models.CharField(blank=True, max_length=300)),
                ("full_names", models.BooleanField(default=False)),
                ("signing_up", models.BooleanField(default=False)),
                ("address", models.CharField(blank=True, max_length=45)),
                ("hall_key", models.CharField(default=rankbook.club.day.models.new_key, max_length=40, unique=True)),
                (
                    "volunteer_key",
                    models.CharField(default=rankbook.club.day.models.new_key, max_length=40, unique=True),
                ),
                ("sign_up_key", models.CharField(default=rankbook.club.day.models.new_key, max_length=40, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="SignUp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("rating", models.FloatField(blank=True, null=True)),
                ("school", models.CharField(blank=True, max_length=200)),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sign_ups", to="day.day"
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("released", models.BooleanField(default=False)),
                ("seats", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("version", models.CharField(default=rankbook.club.day.models.new_key, max_length=40)),
                ("basis", models.CharField(max_length=64)),
                ("due", models.JSONField(blank=True, null=True)),
                (
                    "day",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="day.day"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("day", "number"), name="one_round")],
            },
        ),
        migrations.CreateModel(
            name="Tap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=40)),
                ("device", models.CharField(max_length=40)),
                ("result", models.CharField(max_length=10)),
                ("taken", models.BooleanField()),
                ("disputed", models.BooleanField()),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.gamerow"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "key"), name="one_tap")],
            },
        ),
    ]
