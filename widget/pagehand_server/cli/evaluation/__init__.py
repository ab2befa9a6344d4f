"""`pagehand eval`: how well a model chooses among tools."""

from .command import run_eval

__all__ = ["run_eval"]
