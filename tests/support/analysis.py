"""Pages with `run_python`, and a listener that the sandbox must never reach."""

import socketserver
import threading
from contextlib import contextmanager
from pathlib import Path

PAGES = Path(__file__).parents[1] / "browser" / "pages"


def publish_analysis(stage, *, python, attributes=""):
    """Under the strictest policy that such a page can have."""
    ours, wasm = stage.assistant, "'wasm-unsafe-eval'" * python
    stage.site.headers["Content-Security-Policy"] = (
        f"default-src 'self'; script-src 'self' {ours} {wasm}; "
        f"connect-src 'self' {ours}; frame-src {ours}"
    )
    return stage.publish(
        python=(PAGES / "analysis.py").read_text() if python else None,
        javascript=(PAGES / "analysis.js").read_text(),
        head=stage.loader(f'data-key="shop" {attributes} defer'),
    )


def run(visitor, code):
    """What the model gets back."""
    return visitor.call("run_python", code=code)


def described(visitor):
    """What the model was last told of `run_python`."""
    tools = visitor.stage.model.requests[-1].raw["tools"]
    [found] = [tool["function"] for tool in tools if tool["function"]["name"] == "run_python"]
    return found["description"]


def told(visitor):
    """What the model was last told beside the visitor's message."""
    return visitor.stage.model.requests[-1].aside


def sandboxes(page):
    return page.locator("iframe[src*='sandbox.html']")


@contextmanager
def listener():
    """Yields a loopback address, and the first line of each connection to it, even an empty one."""
    heard = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            heard.append("")
            heard.append(self.rfile.readline().decode(errors="replace"))
            self.wfile.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}", heard
        finally:
            server.shutdown()
