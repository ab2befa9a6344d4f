from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("todo", "0002_ticket"),)
    operations = (migrations.AddField("task", "done", models.BooleanField(default=False)),)
