from django.conf import settings
from django.contrib import admin
from django.urls import path

urlpatterns = [path("admin/", admin.site.urls)]


def assistant(request):
    return {"loader_url": settings.LOADER_URL}
