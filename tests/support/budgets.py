"""The most that a visitor may have to download, in bytes, and what the built files come to."""

from pagehand_server.http.assets import BUILT

WEB = BUILT / "web"
LOADER = 7000
FRAME = 48_000
UNTIL_FIRST_CALL = 4_200_000


def gzipped(name):
    return (WEB / f"{name}.gz").stat().st_size


def frame_size():
    """With the largest translation."""
    strings = max(gzipped(path.relative_to(WEB)) for path in WEB.glob("strings/*.json"))
    return strings + sum(gzipped(f"frame.{kind}") for kind in ("html", "js", "css"))
