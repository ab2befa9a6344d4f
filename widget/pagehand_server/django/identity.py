"""Names a request's user to the assistant."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ..service.identity import sign_identity
from .options import read_options


def identity_of(request: HttpRequest) -> str | None:
    """Returns a token for the signed-in user, or "" for nobody.

    Returns None where Django's authentication has not seen the request. Such a page must not claim
    that nobody is signed in, because the site may have a login of another kind.
    """
    if (user := getattr(request, "user", None)) is None:
        return None
    return sign_identity(user.pk, site=read_options().site) if user.is_authenticated else ""


@require_safe
@never_cache
def renew(request: HttpRequest) -> JsonResponse:
    """Gives an open page a new token, or null if its user has signed out."""
    return JsonResponse({"identity": identity_of(request) or None})


# LoginRequiredMiddleware would redirect a signed-out page, which must be told of the sign-out.
renew.login_required = False
