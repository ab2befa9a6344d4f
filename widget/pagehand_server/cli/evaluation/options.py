"""The options of `pagehand eval`."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path


@dataclass(frozen=True)
class Options:
    config: Path | None = None
    site: str | None = None
    tools: Path | None = None
    model: str | None = None
    base_url: str | None = None
    repeat: int = 1
    fail_under: Fraction | None = None
    json: bool = False
