"""A tool that shows whatever it is told to, as in shows.js, and one that takes files."""

import hashlib

import pagehand

chat = pagehand.get_instance()


def make(kind=None, args=(), options=None, count=None, repeat=None):
    if count is not None:
        args = [({"n": n, "name": f"Row {n * 7919 % count}"} for n in range(count))]
    if repeat:
        args[1] *= repeat
    return getattr(pagehand, kind)(*args, **options or {}) if kind else args[0]


@chat.tool(read_only=True)
def show(displays: list[dict], call: pagehand.Call) -> str:
    """Show things."""
    for display in displays:
        call.show(make(**display))
    return "shown"


@chat.tool(read_only=True)
def weigh(receipt: pagehand.File, call: pagehand.Call, note: pagehand.File | None = None) -> dict:
    """Weigh a file."""
    call.show(pagehand.Table([{"name": receipt.name, "type": receipt.type}]))
    return {"hash": hashlib.sha256(receipt.data).hexdigest(), "note": note and len(note.data)}


class Drawing:
    def _repr_png_(self):
        return bytes.fromhex(
            "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
            "0000000d49444154789c6360f8cfc0f01f00050001ff89993d1d0000000049454e44ae426082"
        )


@chat.tool(read_only=True)
def draw(call: pagehand.Call) -> None:
    """Draw a picture."""
    call.show(Drawing())
