from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("day", "0001_initial")]

    operations = [
        migrations.AddField(model_name="day", name="schools_apart", field=models.BooleanField(default=False)),
        migrations.AddField(model_name="round", name="due", field=models.JSONField(blank=True, null=True)),
    ]
