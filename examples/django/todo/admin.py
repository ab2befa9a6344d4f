from django.contrib import admin

from .models import Task, Ticket

admin.site.register(Task, list_display=["title", "owner", "done"])
admin.site.register(Ticket)
