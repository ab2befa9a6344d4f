"""`pagehand check`: a file's tools as the model will see them, and what is wrong with them."""

from .command import run_check

__all__ = ["run_check"]
