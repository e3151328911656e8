from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("book", "0003_chosen_lists"),)

    operations = (
        migrations.AddField(model_name="club", name="language", field=models.CharField(default="en", max_length=20)),
    )
