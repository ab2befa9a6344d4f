"""What Django runs of the app as it starts."""

from django.apps import AppConfig
from django.conf import settings
from django.core import checks

from .checks import check_setup

_MIDDLEWARE = "pagehand_server.django.middleware.AdminChat"


class PagehandConfig(AppConfig):
    name = "pagehand_server.django"
    label = "pagehand"

    def ready(self) -> None:
        checks.register(check_setup)
        given = getattr(settings, "PAGEHAND", None)
        if isinstance(given, dict) and given.get("admin"):
            # Overriding the admin's template would depend on the order of the apps, and on every
            # theme's blocks. Django reads MIDDLEWARE only after this. The last place sees a page
            # before it is compressed, and before its cookies and its CSP header are written.
            others = [name for name in settings.MIDDLEWARE if name != _MIDDLEWARE]
            settings.MIDDLEWARE = [*others, _MIDDLEWARE]
