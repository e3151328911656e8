import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import rankbook.club.book.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("book", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.CharField(max_length=20, unique=True)),
                ("suffix", models.CharField(max_length=4)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("payer", models.CharField(blank=True, max_length=200)),
                ("method", models.CharField(blank=True, max_length=100)),
                ("cancelled", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Stationery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "design",
                    models.CharField(
                        choices=[("classic", "classic"), ("laurel", "laurel"), ("board", "board")],
                        default="classic",
                        max_length=20,
                    ),
                ),
                ("paper", models.CharField(choices=[("a4", "a4"), ("letter", "letter")], default="a4", max_length=20)),
                ("language", models.CharField(default="en", max_length=20)),
                ("second_language", models.CharField(blank=True, max_length=20)),
                ("signatory", models.CharField(blank=True, max_length=100)),
                ("role", models.CharField(blank=True, max_length=100)),
                ("partner", models.CharField(blank=True, max_length=200)),
                ("second_signatory", models.CharField(blank=True, max_length=100)),
                ("second_role", models.CharField(blank=True, max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Certificate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("serial", models.CharField(max_length=14, unique=True)),
                ("date", models.DateField(null=True)),
                ("rank", rankbook.club.book.fields.RankField(null=True)),
                ("title_code", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("performance", models.IntegerField(null=True)),
                ("issued", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked", models.DateTimeField(null=True)),
                ("why_revoked", models.CharField(blank=True, max_length=500)),
                ("kept_despite", models.TextField(blank=True)),
                ("fee", models.BigIntegerField(default=0)),
                ("currency", models.TextField(blank=True)),
                ("waived", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING, related_name="+", to="book.eventrow"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="book.playerrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("amount", models.BigIntegerField()),
                (
                    "certificate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="payments", to="awards.certificate"
                    ),
                ),
                (
                    "receipt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="payments", to="awards.receipt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DanRating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("rating", models.FloatField()),
                ("games", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "event",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="book.eventrow",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("event", "player"), name="one_dan_rating")],
            },
        ),
    ]
