"""The reasons for which a file gives no article."""


class Unreadable(Exception):
    """A file cannot be read. The message gives the reason, and is logged after the file's name."""


class MaybeDraft(Unreadable):
    """A file's author seems to have meant it as a draft, but has not marked it validly."""
