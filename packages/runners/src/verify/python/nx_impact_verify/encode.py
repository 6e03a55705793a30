"""Writes a Python value down as the `Value` of the TypeScript side."""

import datetime
import decimal
import enum
import json
import math
import re
import sys
from typing import Any

MAX_PARTS = 20_000
MAX_DEPTH = 40
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
UNDEFINED = {"kind": "undefined", "text": "undefined"}

# The scratch copy. A class from anywhere else is a library's, whose fields are its own business.
root = ""


class Placeholder:
    """Stands in for an input that cannot be made. `decode` makes every use of one an error."""


def opaque(text: str) -> dict:
    return {"kind": "opaque", "text": text}


def is_own_class(kind: type) -> bool:
    return (getattr(sys.modules.get(kind.__module__), "__file__", None) or "").startswith(root)


def fields_of(value: Any) -> dict:
    slots = [
        name
        for kind in type(value).__mro__
        for name in vars(kind).get("__slots__", ())
        if not name.startswith("__")
    ]
    return {
        **{name: getattr(value, name) for name in slots if hasattr(value, name)},
        **getattr(value, "__dict__", {}),
    }


def encode(top: Any, to_replay: bool = False) -> Any:
    """With `to_replay`, whatever could not be rebuilt exactly is opaque."""
    enclosing: list = []
    parts = 0

    def visit(value: Any) -> Any:
        nonlocal parts
        kind = type(value)
        if value is None or kind in (bool, str):
            return value
        if issubclass(kind, Placeholder):
            return opaque("object")
        parts += 1
        if parts > MAX_PARTS or len(enclosing) > MAX_DEPTH or any(value is outer for outer in enclosing):
            return opaque("more")
        enclosing.append(value)
        try:
            return compound(value) if (scalar := _scalar(value)) is None else scalar
        finally:
            enclosing.pop()

    def compound(value: Any) -> Any:
        kind = type(value)
        name = kind.__name__
        if to_replay and isinstance(value, tuple) and hasattr(value, "_fields"):
            return {"kind": "new", "name": name, "fields": {"args": visit(list(value))}}
        if isinstance(value, (list, tuple, set, frozenset, dict, str, int, float)):
            return opaque(name) if to_replay and kind not in (list, tuple, set, dict) else container(value)
        if isinstance(value, BaseException):
            return (
                opaque(name)
                if to_replay
                else {"kind": "error", "name": name, "fields": {"message": ADDRESS.sub("", str(value))}}
            )
        if is_own_class(kind) and (not to_replay or all(is_own_class(base) for base in kind.__mro__[:-1])):
            return {
                "kind": "instance",
                "name": name,
                "fields": {key: visit(field) for key, field in fields_of(value).items()},
            }
        text = "" if to_replay or callable(value) else repr(value)
        return (
            {"kind": "instance", "name": name, "fields": {"repr": text}}
            if text and not ADDRESS.search(text)
            else opaque(name)
        )

    def container(value: Any) -> Any:
        if isinstance(value, (str, int, float)):
            return visit(next(base for base in (str, int, float) if isinstance(value, base))(value))
        if len(value) > MAX_PARTS:
            return opaque(f"{len(value)} items")
        if isinstance(value, dict) and all(type(key) is str for key in value):
            return {"kind": "object", "fields": {key: visit(field) for key, field in value.items()}}
        if isinstance(value, dict):
            return {"kind": "dict", "items": [visit(pair) for pair in value.items()]}
        items = [visit(item) for item in value]
        if isinstance(value, (set, frozenset)):
            return {"kind": "set", "items": sorted(items, key=json.dumps)}
        return {"kind": "array" if isinstance(value, list) else "tuple", "items": items}

    return visit(top)


def _scalar(value: Any) -> Any:
    kind = type(value)
    if kind is int:
        if value.bit_length() > 10_000:
            return opaque(f"a number of {value.bit_length()} bits, with the hash {hash(value)}")
        return value if abs(value) < 2**53 else {"kind": "bigint", "text": str(value)}
    if kind is float:
        return {"kind": "float", "text": repr(value) if math.isfinite(value) else json.dumps(value)}
    if kind is bytes:
        return {"kind": "bytes", "text": value.hex()}
    if kind is decimal.Decimal:
        return {"kind": "decimal", "text": str(value)}
    if kind in (datetime.date, datetime.datetime):
        return {"kind": "date", "text": value.isoformat()}
    return {"kind": "enum", "text": f"{kind.__name__}.{value.name}"} if isinstance(value, enum.Enum) else None
