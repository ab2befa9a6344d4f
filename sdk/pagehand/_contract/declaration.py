"""The part of a tool that leaves the page. The SDK and the server check it by the same rules."""

import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .common_schema import shortcut
from .errors import RegistrationError
from .rules import FORMAT, NAME, RESERVED_NAMES
from .templates import check_template

Schema = dict[str, Any]

_PACKAGE = r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?"


@dataclass(frozen=True)
class Declaration:
    name: str
    description: str
    parameters: Schema
    label: str | None = None
    read_only: bool = False
    #: With None, only a write needs approval. Ask `needs_approval` whether a call waits.
    confirm: bool | str | None = None
    timeout: float | None = None
    examples: tuple[str, ...] = ()
    #: The packages that the page loads before the tool's first call.
    packages: tuple[str, ...] = ()
    #: The files that the visitor chooses on the card, each as {"name": …, "required": …}.
    files: tuple[dict[str, Any], ...] = ()
    #: Whether `confirm` was a function, which stays in the page and makes the card's preview.
    preview: bool = False
    #: For a form's tool, the page's own id for that form. Each call takes it back to the page.
    target: str | None = None

    @property
    def needs_approval(self) -> bool:
        """Whether a call waits for the visitor's Allow.

        `protocol/approval.js` has the same rule for the page.
        """
        return not self.read_only if self.confirm is None else bool(self.confirm)

    def options(self) -> dict[str, Any]:
        """Returns the options that are sent along with the name, description and schema."""
        return {
            "label": self.label,
            "readOnly": self.read_only,
            "confirm": self.confirm,
            "timeout": self.timeout,
            "examples": list(self.examples),
            # In format 1, False meant that `confirm` was not given, so today's False is sent with
            # the format's number. See `upgraded`.
            **({"format": FORMAT} if self.confirm is False else {}),
            **({"packages": list(self.packages)} if self.packages else {}),
            **({"files": list(self.files)} if self.files else {}),
            **({"preview": True} if self.preview else {}),
        }


def upgraded(options: Mapping[str, Any]) -> dict[str, Any]:
    """Converts options from format 1, which wrote False where `confirm` was not given."""
    return {**options, "confirm": None} if options.get("confirm") is False else dict(options)


def declare(fields: Mapping[str, Any], *, check_patterns: bool = True) -> Declaration:
    """Checks a tool's fields and returns its Declaration, or raises RegistrationError.

    The keys of `fields` are Declaration's own, and a value of None counts as left out.
    """
    name = _name(fields.get("name"))
    try:
        parameters = _parameters(fields.get("parameters"), check_patterns)
        files = _files(fields.get("files"), parameters)
        read_only = _read_only(fields.get("read_only"))
        preview = fields.get("preview") is True
        confirm = preview or _confirm(fields.get("confirm"), parameters)
        if files:  # The visitor chooses files on the card, so there must be one.
            confirm = confirm or True
        elif read_only:  # A read has no card by default, so False is the same as None.
            confirm = confirm or None
        return Declaration(
            name,
            _description(fields.get("description")),
            parameters,
            label=_label(fields.get("label"), parameters),
            read_only=read_only,
            confirm=confirm,
            timeout=_timeout(fields.get("timeout")),
            examples=_examples(fields.get("examples")),
            packages=_packages(fields.get("packages")),
            files=files,
            preview=preview,
            target=_target(fields.get("target")),
        )
    except RegistrationError as error:
        raise RegistrationError(f'Tool "{name}": {error}.') from None


def _name(name: object) -> str:
    if not isinstance(name, str) or not NAME.fullmatch(name.strip()):
        raise RegistrationError(
            "A tool's name must be 1 to 64 letters, digits or underscores, and not start with "
            f'a digit, like "get_order"; got {name!r}.'
        )
    if name.strip() in RESERVED_NAMES:
        raise RegistrationError(f"The name {name!r} is reserved for articles; choose another.")
    return name.strip()


def _description(description: object) -> str:
    if not isinstance(description, str) or not description.strip():
        raise RegistrationError(
            "description is missing. Say what the tool does and when to use it, "
            "in its docstring or as description="
        )
    return description


def _parameters(parameters: object, check_patterns: bool) -> Schema:
    """Checks a tool's schema, and returns a copy that the caller's later changes cannot affect."""
    if parameters is None or parameters == {}:
        return {"type": "object", "properties": {}}
    try:
        schema = json.loads(json.dumps(parameters, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise RegistrationError(f"parameters must be a JSON Schema, but: {error}") from None
    if not isinstance(schema, dict) or schema.get("type") != "object":
        raise RegistrationError(
            'parameters must be a JSON Schema with "type": "object". '
            'Write {"type": "object", "properties": {...}} around the fields'
        )
    if not shortcut(schema):
        from .schema import check_schema

        check_schema(schema, check_patterns)
    return schema


def _label(label: object, parameters: Schema) -> str | None:
    if label is not None and not isinstance(label, str):
        raise RegistrationError(f"label must be text; got {label!r}")
    check_template("label", label or "", parameters)
    return label or None


def _read_only(read_only: object) -> bool:
    if read_only is not None and not isinstance(read_only, bool):
        raise RegistrationError(f"read_only must be True or False; got {read_only!r}")
    return bool(read_only)


def _confirm(confirm: object, parameters: Schema) -> bool | str | None:
    if confirm is None or isinstance(confirm, bool):
        return confirm
    if not isinstance(confirm, str) or not confirm.strip():
        raise RegistrationError(
            f"confirm must be True, False or a question, or a function; got {confirm!r}"
        )
    check_template("confirm", confirm, parameters)
    return confirm


def _target(target: object) -> str | None:
    if target is None or (isinstance(target, str) and re.fullmatch(r"[\w.-]{1,100}", target)):
        return target
    raise RegistrationError(f"target must be an id of up to 100 characters; got {target!r}")


def _timeout(timeout: object) -> float | None:
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise RegistrationError(f"timeout must be a number of seconds; got {timeout!r}")
    if not 0 < timeout <= sys.float_info.max:
        raise RegistrationError(f"timeout must be above 0 and finite; got {timeout!r}")
    return timeout


def _examples(examples: object) -> tuple[str, ...]:
    if examples is None:
        return ()
    if not isinstance(examples, list | tuple) or not all(isinstance(e, str) for e in examples):
        raise RegistrationError(f"examples must be a list of questions; got {examples!r}")
    return tuple(examples)


def _packages(packages: object) -> tuple[str, ...]:
    if packages is None:
        return ()
    if not isinstance(packages, list | tuple) or not all(
        isinstance(name, str) and re.fullmatch(_PACKAGE, name) for name in packages
    ):
        raise RegistrationError(
            f'packages must be a list of names, like ["numpy"]; got {packages!r}. '
            "Versions go in the site's config"
        )
    return tuple(dict.fromkeys(packages))


def _files(files: object, parameters: Schema) -> tuple[dict[str, Any], ...]:
    if files is None:
        return ()
    found, taken = [], set(parameters.get("properties", {}))
    for file in files if isinstance(files, list | tuple) else [None]:
        match file:
            case {"name": str(name), "required": bool(required)} if name and name not in taken:
                found.append({"name": name, "required": required})
                taken.add(name)
            case _:
                raise RegistrationError(
                    'each file needs "required" and a "name" that no other parameter has; '
                    f"got {files!r}"
                )
    return tuple(found)
