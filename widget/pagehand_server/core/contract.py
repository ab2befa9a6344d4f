"""Re-exports what the server takes from the SDK's contract.

The contract's `schema` module is left out: it is slow to import, and only `arguments` needs it.
"""
# ruff: noqa: F401

from pagehand._contract.addresses import bare_address
from pagehand._contract.declaration import Declaration, declare, upgraded
from pagehand._contract.errors import ArgumentError, RegistrationError
from pagehand._contract.json_data import dumps, plain
from pagehand._contract.outcome import Outcome, State, failure, returned, unfinished
from pagehand._contract.rules import (
    ERRORS,
    FIND_TOOLS,
    FORMAT,
    MAX_DISPLAYS,
    MAX_FORMS,
    MAX_RESULT_CHARS,
    MAX_TOOLS,
    RESERVED_NAMES,
    SELECTION,
    TIMEOUT,
)
from pagehand._contract.templates import fill_template
from pagehand._contract.truncate import truncate
