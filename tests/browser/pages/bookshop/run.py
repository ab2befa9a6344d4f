"""A stock Django admin with one of each of its widgets: python run.py PORT DATABASE LOADER_URL."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

port, database, loader = sys.argv[1:]
CONTRIB = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
settings.configure(
    DEBUG=True,
    SECRET_KEY="only-for-the-tests",
    ROOT_URLCONF="books.urls",
    STATIC_URL="/static/",
    TIME_ZONE="UTC",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
    INSTALLED_APPS=["books", *(f"django.contrib.{name}" for name in CONTRIB)],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": [Path(__file__).parent / "templates"],
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                    "books.urls.assistant",
                ]
            },
        }
    ],
    LOADER_URL=loader,
)
django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

from books.models import stock  # noqa: E402

stock()
call_command("runserver", port, use_reloader=False)
