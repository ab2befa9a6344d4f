from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("todo", "0001_initial"),)
    operations = (
        migrations.CreateModel(
            name="Ticket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("transcript", models.TextField()),
                (
                    "owner",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL, models.CASCADE, related_name="tickets"
                    ),
                ),
            ],
        ),
    )
