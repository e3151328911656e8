from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_second_factor_and_devices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Registration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("username", models.CharField(max_length=150, unique=True)),
                ("password", models.CharField(max_length=128)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("confirmed", models.BooleanField(default=False)),
                ("for_owner", models.BooleanField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="accesspolicy",
            name="admission",
            field=models.CharField(
                choices=[("closed", "Closed"), ("approval", "Approval"), ("email", "Email")],
                default="closed",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="accesspolicy",
            name="registration_key",
            field=models.CharField(blank=True, max_length=64),
        ),
    ]
