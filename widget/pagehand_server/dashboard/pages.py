"""Renders the templates, and holds the headers of every response."""

from pathlib import Path
from typing import Any

import jinja2
from starlette.responses import HTMLResponse

from . import formats
from .filters import PERIODS, SWITCHES
from .gaps import anchor_of
from .markdown import is_web_address, markdown
from .overview import SPANS, axis_top

_STATIC = Path(__file__).with_name("static")
_SHEETS = ("base.css", "layout.css", "conversations.css", "tools.css", "overview.css")

#: The files that the pages load, by name, each with its content and its media type.
FILES = {
    "dashboard.css": (b"".join((_STATIC / name).read_bytes() for name in _SHEETS), "text/css"),
    "icon.svg": ((_STATIC / "icon.svg").read_bytes(), "image/svg+xml"),
}

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer" the dashboard's own forms would send `Origin: null`, and be refused.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals |= {"formats": formats, "PERIODS": PERIODS, "SWITCHES": SWITCHES}
_environment.globals |= {"SPANS": SPANS, "axis_top": axis_top, "anchor_of": anchor_of}
_environment.filters["markdown"] = markdown
_environment.tests["web_address"] = is_web_address


def render(template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(_environment.get_template(template).render(context), status)
