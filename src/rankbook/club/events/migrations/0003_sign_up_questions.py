import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import rankbook.club.book.fields


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0003_sections"),
        ("day", "0002_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="managedevent",
            name="sign_up_asks",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="signup",
            name="aga_id",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="signup",
            name="born",
            field=models.CharField(
                blank=True, max_length=4, validators=[django.core.validators.RegexValidator("^[0-9]{4}$")]
            ),
        ),
        migrations.AddField(
            model_name="signup",
            name="certificate",
            field=rankbook.club.book.fields.RankField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="signup",
            name="egf_pin",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="signup",
            name="fide_id",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="signup",
            name="guardian_email",
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="signup",
            name="guardian_name",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="signup",
            name="guardian_phone",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="signup",
            name="may_be_named",
            field=models.BooleanField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="ExplainedForfeit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("white", models.BooleanField()),
                (
                    "game",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.gamerow"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "white"), name="one_explanation")],
            },
        ),
    ]
