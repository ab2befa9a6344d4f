"""The template tag `{% pagehand %}`."""

from django.template import Context, Library

from ..markup import Chat, write_tags

register = Library()


@register.simple_tag(takes_context=True)
def pagehand(context: Context, *files: str, **data: object) -> str:
    """Writes the chat's tags.

    `files` are static files: the Python script, and then the modules that it imports. Each keyword
    becomes a `data-` attribute of the chat's script tag.
    """
    # Django renders 500.html with no request, and that page must not fail too.
    if (request := getattr(context, "request", context.get("request"))) is None:
        return ""
    chat = Chat([file for file in files if file], data)
    if hasattr(request, "pagehand_admin_chat"):
        request.pagehand_admin_chat = chat
        return ""
    return write_tags(request, chat)
