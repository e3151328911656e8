from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("day", "0001_initial")]

    operations = [
        migrations.RenameModel("Day", "ManagedEvent"),
        migrations.RenameModel("Tap", "ResultReport"),
    ]
