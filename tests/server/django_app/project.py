"""Checks of the Django app, which test_django_app.py runs in a process of their own.

Django's settings are global to a process. The two that Pagehand needs come from the manual.
"""

import json
import os
import sys

import django
import jwt
from bs4 import BeautifulSoup
from django.conf import settings

SECRET = os.environ["PAGEHAND_IDENTITY_SECRET"]
CONTRIB = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
PROCESSORS = ["contrib.auth.context_processors.auth", "template.context_processors.request"]
PROCESSORS.append("contrib.messages.context_processors.messages")
manual_settings, manual_tag = sys.argv[1:3]
exec(manual_settings, manual := {})
settings.configure(
    SECRET_KEY="only-for-the-tests",
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}},
    # The app comes last, so that nothing can rely on the order.
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), manual["INSTALLED_APPS"][0]],
    PAGEHAND=manual["PAGEHAND"] | {"admin": True},
    MIDDLEWARE=[
        "django.middleware.common.CommonMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": [f"django.{name}" for name in PROCESSORS]},
        }
    ],
)
django.setup()

from asgiref.sync import async_to_sync  # noqa: E402
from django.contrib import admin  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core import checks, management  # noqa: E402
from django.http import HttpResponse  # noqa: E402
from django.template import engines  # noqa: E402
from django.test import AsyncClient, Client, RequestFactory, override_settings  # noqa: E402
from django.urls import include, path  # noqa: E402
from django.utils.functional import SimpleLazyObject  # noqa: E402
from django.views.decorators.cache import cache_page  # noqa: E402


def render(source, request):
    return engines["django"].from_string(source).render(request=request)


@cache_page(600)
def cached(request):
    return HttpResponse(render(manual_tag, request))


other_admin = admin.AdminSite(name="other")
urlpatterns = [
    path("", cached),
    path("admin/", admin.site.urls),
    path("other/", other_admin.urls),
    path("pagehand/", include("pagehand_server.django.urls")),
]
management.call_command("migrate", verbosity=0)
STAFF, CUSTOMER = User.objects.create_superuser("staff"), User.objects.create_user("customer")


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def scripts(html):
    """The attributes of Pagehand's script tags, by the name of each one's file."""
    tags = BeautifulSoup(html, "html.parser").select("script[src]:not([src*='/admin/'])")
    found = {tag["src"].rpartition("/")[2]: tag.attrs for tag in tags}
    assert len(found) == len(tags)
    return found


def user_in(token):
    return token and int(jwt.decode(token, SECRET, ["HS256"], audience="app")["sub"])


def named(response):
    return user_in(scripts(response.content)["pagehand.js"]["data-identity"])


def check_a_page_names_its_own_user_even_under_cache_page():
    assert [named(client_of(user).get("/")) for user in (STAFF, CUSTOMER, None)] == [1, 2, ""]
    mine, guests = (scripts(client_of(user).get("/").content) for user in (CUSTOMER, None))
    assert mine["pagehand.js"]["src"] == "https://assistant.example/pagehand.js"
    assert mine["pagehand.js"]["data-load"] == "idle" and "data-load" not in guests["pagehand.js"]
    assert mine["tools.py"] == {"type": "py", "src": "/static/app/tools.py"}
    assert mine["django.js"]["data-renew"] == "/pagehand/identity/"


def check_a_token_is_renewed_for_whoever_is_signed_in():
    answers = [client_of(user).get("/pagehand/identity/") for user in (CUSTOMER, None)]
    assert [user_in(answer.json()["identity"]) for answer in answers] == [2, None]
    assert "no-store" in answers[0]["Cache-Control"]


def check_the_tag_takes_modules_attributes_and_a_nonce():
    request = RequestFactory().get("/")
    request.user, request.csp_nonce = CUSTOMER, SimpleLazyObject(lambda: "RANDOM")
    tag = """{% load pagehand %}{% pagehand "a/tools.py" "a/b/c.py" label='"><b>' max_tools=9
        declarations="a/tools.json" load=None %}""".replace("\n", "")
    found = scripts(render(tag, request))
    assert [each["nonce"] for each in found.values()] == ["RANDOM"] * 3
    assert json.loads(found["tools.py"]["config"]) == {"files": {"/static/a/b/c.py": "b/c.py"}}
    loader = found["pagehand.js"]
    assert (loader["data-label"], loader["data-max-tools"]) == ('"><b>', "9")
    assert loader["data-declarations"] == "/static/a/tools.json" and "data-load" not in loader

    bare = "{% load pagehand %}{% pagehand %}"
    assert "data-identity" not in render(bare, RequestFactory().get("/"))
    assert render(bare, None) == ""


def check_the_admin_has_the_chat_for_those_signed_in_to_it():
    staff = client_of(STAFF)
    for url in ("/admin/", "/admin/auth/user/add/", "/other/"):
        response = staff.get(url)
        loader, setup = scripts(response.content).values()
        assert named(response) == 1 and {"data-dock", "data-forms"} <= loader.keys()
        assert "data-admin" in setup and "data-hidden" not in setup
        assert int(response["Content-Length"]) == len(response.content)
    assert scripts(staff.get("/admin/auth/group/add/?_popup=1").content) == {}
    assert b"pagehand" not in staff.get("/admin/jsi18n/").content

    (on_asgi := AsyncClient()).cookies = staff.cookies
    assert named(async_to_sync(on_asgi.get)("/admin/")) == 1

    login = "/admin/login/"
    outside = [staff.post("/admin/logout/"), Client().get(login), client_of(CUSTOMER).get(login)]
    assert [named(response) for response in outside] == ["", "", 2]
    assert all("data-hidden" in scripts(each.content)["django.js"] for each in outside)


def check_the_system_checks_name_what_is_missing():
    def errors():
        return [f"{e.id} {e.msg}" for e in checks.run_checks() if e.id.startswith("pagehand")]

    assert errors() == []
    right = settings.PAGEHAND
    for given, words in [
        (None, "must be a dict"),
        ({"site": "app"}, '["url"]'),
        (right | {"url": "assistant.example"}, '["url"]'),
        (right | {"url": "/assistant/pagehand.js"}, '["url"]'),
        (right | {"site": ""}, '["site"]'),
        (right | {"admin": "False"}, '["admin"]'),
        (right | {"URL": "/a"}, "no key 'URL'"),
    ]:
        with override_settings(PAGEHAND=given):
            [error] = errors()
        assert error.startswith("pagehand.E001") and words in error, error
    for secret, words in [("", "is not set"), ("short", "only 5 characters")]:
        os.environ["PAGEHAND_IDENTITY_SECRET"] = secret
        [error] = errors()
        assert error.startswith("pagehand.E002") and words in error, error


for name, check in list(globals().items()):
    if name.startswith("check_"):
        check()
        print(name)
