from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("federations", "0001_initial"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="officialrating",
            name="one_official_rating_a_day",
        ),
    ]
