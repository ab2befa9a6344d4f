"""`pagehand check`: a file's tools as the model will see them, and what is wrong with them."""

from .api import run_api_check
from .command import run_check

__all__ = ["run_api_check", "run_check"]
