"""Godot's text format for scenes and settings: sections in brackets, each with `key = value` lines."""

from collections.abc import Mapping
from typing import Any

from creature_teacher.formats.files.names import in_double_quotes


class Code(str):
    """Written as it is. Any other string is quoted, so a name from a model can never be read as anything else."""


def literal(value: Any) -> str:
    match value:
        case Code():
            return value
        case str():
            return in_double_quotes(value)
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return repr(float(f"{value:.7g}") + 0.0)
        case Mapping():
            return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(literal, value)) + "]"


def made(kind: str, *values: Any) -> Code:
    """Such as `Vector3(0, 1, 0)`."""
    return Code(f"{kind}({', '.join(map(literal, values))})")


def string_name(name: str) -> Code:
    return Code("&" + literal(name))


def section(tag: str, attributes: Mapping[str, Any], properties: Mapping[str, Any] | None = None) -> str:
    heading = " ".join([tag, *(f"{key}={literal(value)}" for key, value in attributes.items())])
    return "".join([f"[{heading}]\n", *(f"{key} = {literal(value)}\n" for key, value in (properties or {}).items())])
