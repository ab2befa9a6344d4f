"""A site in Django REST framework with drf-spectacular, with Django's own login and permissions.

Run it as `python inventory.py PORT ASSISTANT`, in a folder for its database. Both of its users have
the password "password": `editor` may do anything, and `viewer` may only look.
"""

import sys

import django
from django.conf import settings

PORT, ASSISTANT = sys.argv[1:]
settings.configure(
    SECRET_KEY="for tests only",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "inventory.db"}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "rest_framework"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    STATIC_URL="/static/",
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    REST_FRAMEWORK={
        "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
        "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.DjangoModelPermissions"],
        "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.LimitOffsetPagination",
        "PAGE_SIZE": 25,
    },
    SPECTACULAR_SETTINGS={"COMPONENT_SPLIT_REQUEST": True},
)
django.setup()

# Django's models can be imported only once its settings are made.
# ruff: noqa: E402
from django.contrib.auth.models import Group, Permission, User
from django.core.management import call_command
from django.db import connection, models
from django.http import HttpResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework import routers, serializers, viewsets

PAGE = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Inventory</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<script src="{ASSISTANT}/pagehand.js" data-key="app" %s></script>
<script>
  const apiHeaders = async () => ({{ "X-Team": "ops" }});
  Pagehand.init({{ builtInTools: {{ analysis: true }}, apiHeaders }});
</script>
<h1>Inventory</h1>"""


class Site(models.Model):
    name = models.CharField(max_length=20, unique=True)

    class Meta:
        app_label = "inventory"


class Device(models.Model):
    name = models.CharField(max_length=20, unique=True)
    status = models.CharField(max_length=9, choices=[("active", "Active"), ("offline", "Offline")])
    site = models.ForeignKey(Site, models.PROTECT)
    notes = models.TextField(blank=True)
    manual = models.FileField(blank=True)

    class Meta:
        app_label = "inventory"


def viewset(model, fields="__all__"):
    meta = type("Meta", (), {"model": model, "fields": fields})
    serializer = type(f"{model.__name__}Serializer", (serializers.ModelSerializer,), {"Meta": meta})
    members = {"queryset": model.objects.order_by("id"), "serializer_class": serializer}
    return type(f"{model.__name__}ViewSet", (viewsets.ModelViewSet,), members)


router = routers.SimpleRouter()
router.register("sites", viewset(Site))
router.register("devices", viewset(Device))
router.register("groups", viewset(Group, ["id", "name"]))
router.register("permissions", viewset(Permission, ["id", "name"]))
router.register("users", viewset(User, ["id", "username", "password"]))
urlpatterns = [
    path("", lambda request: HttpResponse(PAGE % ("data-debug" * ("debug" in request.GET)))),
    path("api/", include(router.urls)),
    path("api/schema/", SpectacularAPIView.as_view()),
    path("accounts/", include("rest_framework.urls")),
]

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Site)
    editor.create_model(Device)
User.objects.create_superuser("editor", password="password")
User.objects.create_user("viewer", password="password")
berlin, oslo = (Site.objects.create(name=name) for name in ("Berlin", "Oslo"))
Device.objects.bulk_create(
    Device(
        name=f"sw{n}",
        status="offline" if n > 50 else "active",
        site=oslo if n > 53 else berlin,
        notes="Fitted in spring. " * 150,
    )
    for n in range(1, 61)
)
call_command("runserver", PORT, use_reloader=False, skip_checks=True)
