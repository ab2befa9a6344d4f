"""`pagehand eval`: how well the assistant does on a site's own cases."""

from .command import run_eval
from .options import Options

__all__ = ["Options", "run_eval"]
