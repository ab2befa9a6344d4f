"""The system checks, which `manage.py check` and `runserver` run."""

import os

from django.core.checks import Error
from django.core.exceptions import ImproperlyConfigured

from ..service.identity import SECRET, SECRET_CHARS
from .options import read_options


def check_setup(**_: object) -> list[Error]:
    errors = []
    try:
        read_options()
    except ImproperlyConfigured as error:
        errors.append(Error(str(error), id="pagehand.E001"))
    if (length := len(os.environ.get(SECRET, ""))) < SECRET_CHARS:
        found = f"has only {length} characters" if length else "is not set"
        hint = (
            f"Give the site and its assistant the same secret, of {SECRET_CHARS} or more random "
            'characters. To make one: python -c "import secrets; print(secrets.token_urlsafe(32))"'
        )
        message = f"The environment variable {SECRET} {found}."
        errors.append(Error(message, hint=hint, id="pagehand.E002"))
    return errors
