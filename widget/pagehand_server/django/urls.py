"""Include these URLs, and an open page renews its identity token."""

from django.urls import path

from .identity import renew

app_name = "pagehand"
urlpatterns = [path("identity/", renew, name="identity")]
