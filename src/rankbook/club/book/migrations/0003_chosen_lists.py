from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("book", "0002_mark_news"),)

    operations = (
        migrations.AddField(model_name="ratinglist", name="chosen", field=models.BooleanField(default=True)),
        migrations.AlterModelOptions(name="ratinglist", options={"ordering": ("-chosen", "id")}),
    )
