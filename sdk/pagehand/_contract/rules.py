"""Reads the name rules, default limits and error wording from rules.json.

The JavaScript side reads the same file.
"""

import json
import pkgutil
import re
from typing import Any

_RULES = json.loads(pkgutil.get_data(__package__, "rules.json") or "")

NAME = re.compile(_RULES["namePattern"])
TEMPLATE_FIELD: str = _RULES["templateField"]
RESERVED_NAMES: frozenset[str] = frozenset(_RULES["reservedNames"])
#: The tool with which a model searches the operations of a site's API.
FIND_TOOLS: str = _RULES["findTools"]
MAX_TOOLS: int = _RULES["maxTools"]
MAX_FORMS: int = _RULES["maxForms"]
TIMEOUT: float = _RULES["timeout"]
MAX_RESULT_CHARS: int = _RULES["maxResultChars"]
MAX_RESULT_DEPTH: int = _RULES["maxResultDepth"]
MAX_DISPLAYS: int = _RULES["maxDisplays"]
MAX_DISPLAY_CHARS: int = _RULES["maxDisplayChars"]
MAX_TABLE_ROWS: int = _RULES["maxTableRows"]
MAX_CHART_ROWS: int = _RULES["maxChartRows"]
MAX_CHART_SERIES: int = _RULES["maxChartSeries"]
MAX_CARDS: int = _RULES["maxCards"]
MAX_FILE_BYTES: int = _RULES["maxFileBytes"]
#: The version of the format in which a tool's options and a declarations file are written.
FORMAT: int = _RULES["format"]
PROTOCOL_VERSION: str = _RULES["protocolVersion"]
REQUESTS: dict[str, Any] = _RULES["requests"]
SELECTION: dict[str, int] = _RULES["selection"]
ERRORS: dict[str, str] = _RULES["errors"]
