from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("day", "0005_pairings"),
    ]

    operations = [
        migrations.AddField(
            model_name="pairingrow",
            name="time_control",
            field=models.CharField(blank=True, max_length=300),
        ),
    ]
