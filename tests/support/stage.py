"""A site, its assistant on a second origin, and a scripted model behind that."""

import json
from contextlib import ExitStack, contextmanager

from pagehand_server import create_app
from support.provider_mocks import mock_provider
from support.script import obey
from support.servers import serving
from support.site import Site


class Stage:
    def __init__(self):
        self.site = Site()
        self.script = obey

    @property
    def results(self):
        """What the model got last, parsed, and without any note of the calls' displays."""
        return [_without_displays(json.loads(text)) for text in self.model.requests[-1].results]

    def loader(self, attributes='data-key="shop" defer', file="pagehand.js"):
        return f'<script src="{self.assistant}/{file}" {attributes}></script>'

    def publish(self, python=None, javascript=None, head=None, body="", path="/"):
        """Put a page on the site, and return its URL."""
        tags = self.loader() if head is None else head
        if python is not None:
            self.site.files["/tools.py"] = python
            tags += '<script type="py" src="/tools.py"></script>'
        if javascript is not None:
            self.site.files["/tools.js"] = javascript
            tags += '<script type="module" src="/tools.js"></script>'
        self.site.files[path] = (
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>A shop</title>'
            f'<meta name="viewport" content="width=device-width">{tags}<body><h1>A shop</h1>{body}'
        )
        return self.origin + path


def _without_displays(message):
    if not (isinstance(message, dict) and message.keys() >= {"shown", "displays", "result"}):
        return message
    rest = {key: value for key, value in message.items() if key not in ("shown", "displays")}
    return rest if "edited" in rest else rest["result"]


@contextmanager
def staged(folder, site=None, hosts=("127.0.0.1",), **config):
    stage = Stage()
    with ExitStack() as stack:
        stage.origin = stack.enter_context(serving(stage.site.app))
        stage.model = stack.enter_context(
            mock_provider("chat", lambda request: stage.script(request), key=None)
        )
        origins = [stage.origin.replace("127.0.0.1", host) for host in hosts]
        stage.config = {
            "model": stage.model.model,
            "base_url": stage.model.base_url,
            "database": f"sqlite:///{folder / 'pagehand.db'}",
            "sites": {"shop": {"origins": origins, **(site or {})}},
            **config,
        }
        # Another site, not only another origin, so that the frame is a third party as in real use.
        origin = stack.enter_context(serving(create_app(stage.config)))
        stage.assistant = origin.replace("127.0.0.1", "localhost")
        yield stage
