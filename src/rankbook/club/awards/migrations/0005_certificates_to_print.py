from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("awards", "0004_other_issuers"),
    ]

    operations = [
        migrations.AddField(
            model_name="certificate",
            name="to_print",
            field=models.BooleanField(default=False),
        ),
    ]
