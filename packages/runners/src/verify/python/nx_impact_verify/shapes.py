"""Turns type hints into the `Shape` of the TypeScript side. What cannot be described exactly is opaque."""

import collections.abc as abc
import datetime
import decimal
import enum
import inspect
import os
import pathlib
import types
import typing
from typing import Any

from . import encode

MAX_DEPTH = 5
OPAQUE = {"is": "opaque"}
UNTYPED = {"is": "untyped"}
SCALARS = {
    str: "string",
    int: "integer",
    float: "float",
    bytes: "bytes",
    decimal.Decimal: "decimal",
    datetime.datetime: "date",
    datetime.date: "day",
}
LISTS = {
    list: "array",
    abc.Sequence: "array",
    abc.MutableSequence: "array",
    abc.Iterable: "array",
    abc.Collection: "array",
    set: "set",
    abc.Set: "set",
    abc.Iterator: "iterator",
}
UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))


def literal(value: Any) -> dict:
    return {"is": "literal", "value": encode.encode(value)}


def union(options: list) -> dict:
    return {"is": "union", "options": options}


def record(fields: dict, kind: str = "object", optional: tuple = ()) -> dict:
    return {"is": "fields", "kind": kind, "fields": fields, "optional": list(optional)}


def row(items: list, kind: str = "array") -> dict:
    return {"is": "tuple", "kind": kind, "items": items, "required": len(items)}


def hints_of(owner: Any) -> dict:
    try:
        return typing.get_type_hints(owner)
    except Exception:
        # One name that is imported only for type checkers should not cost the other hints.
        return {name: _resolved(hint, owner) for name, hint in getattr(owner, "__annotations__", {}).items()}


def _resolved(hint: Any, owner: Any) -> Any:
    holder = types.SimpleNamespace(__annotations__={"hint": hint})
    try:
        return typing.get_type_hints(holder, vars(inspect.getmodule(owner)))["hint"]
    except Exception:
        return inspect.Parameter.empty


class Shapes:
    def __init__(self) -> None:
        self.classes: dict = {"Path": pathlib.Path}
        self.is_loose = False

    def of_call(self, function: Any, depth: int, skips_first: bool = False) -> dict:
        """The fields of an input for a function, or for a class's constructor."""
        hints = (
            {**hints_of(function), **hints_of(function.__init__)}
            if inspect.isclass(function)
            else hints_of(inspect.unwrap(function))
        )
        args, keywords = row([]), record({})
        for parameter in list(inspect.signature(function).parameters.values())[int(skips_first) :]:
            is_optional = parameter.default is not parameter.empty
            hint = hints.get(parameter.name, parameter.empty)
            is_implied = hint is parameter.empty and type(parameter.default) in (str, int, float, bool)
            self.is_loose |= is_implied
            shape = self.of(type(parameter.default) if is_implied else hint, depth)
            if parameter.kind is parameter.VAR_POSITIONAL:
                args["rest"] = shape
            elif parameter.kind is parameter.VAR_KEYWORD:
                keywords["rest"] = shape
            elif parameter.kind is parameter.KEYWORD_ONLY:
                keywords["fields"][parameter.name] = shape
                keywords["optional"] += [parameter.name] if is_optional else []
            else:
                args["items"].append(shape)
                args["required"] += 0 if is_optional else 1
        return {"args": args, "keywords": keywords}

    def of(self, hint: Any, depth: int) -> dict:
        origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
        if hint is inspect.Parameter.empty:
            return UNTYPED
        if hint is None or hint is type(None):
            return literal(None)
        if hint is bool or origin is typing.Literal:
            return union([literal(value) for value in parts or (False, True)])
        if hint is Any or hint is object:
            self.is_loose = True
            return {"is": "unknown"}
        if origin in UNIONS:
            return union([self.of(part, depth) for part in parts])
        if isinstance(hint, typing.TypeVar):
            self.is_loose = True
            return union([self.of(part, depth) for part in hint.__constraints__ or [hint.__bound__ or int]])
        if hasattr(hint, "__supertype__") or type(hint).__name__ == "TypeAliasType":
            return (
                self.of(getattr(hint, "__supertype__", None) or hint.__value__, depth + 1)
                if depth <= MAX_DEPTH
                else UNTYPED
            )
        if not inspect.isclass(origin):
            return UNTYPED
        if origin in SCALARS:
            return {"is": SCALARS[origin]}
        if issubclass(origin, enum.Enum):
            self.classes[origin.__name__] = origin
            # Flags combine into more values than are listed.
            self.is_loose |= issubclass(origin, enum.Flag)
            return union([literal(member) for member in origin])
        return OPAQUE if depth > MAX_DEPTH else self._compound(origin, parts, depth + 1)

    def _compound(self, origin: type, parts: tuple, depth: int) -> dict:
        def part(index: int) -> dict:
            return self.of(parts[index] if parts else Any, depth)

        if origin in LISTS:
            return {"is": "list", "kind": LISTS[origin], "item": part(0)}
        if origin is tuple:
            is_open = not parts or parts[-1] is Ellipsis
            return (
                {"is": "list", "kind": "tuple", "item": part(0)}
                if is_open
                else row([self.of(each, depth) for each in parts], "tuple")
            )
        if origin in (dict, abc.Mapping, abc.MutableMapping):
            is_named = not parts or parts[0] is str
            return (
                {**record({}), "rest": part(1)}
                if is_named
                else {"is": "list", "kind": "dict", "item": row([part(0), part(1)], "tuple")}
            )
        if origin is abc.Callable and parts:
            is_void = parts[-1] in (None, type(None))
            return record({"results": row([part(-1)] * 3), "isVoid": literal(is_void)}, "stub")
        if origin is pathlib.Path:
            return {**record({"args": row([{"is": "string"}])}, "new"), "name": "Path"}
        if issubclass(origin, dict) and hasattr(origin, "__optional_keys__"):
            fields = {name: self.of(hint, depth) for name, hint in hints_of(origin).items()}
            return record(fields, optional=tuple(sorted(origin.__optional_keys__)))
        return self.of_class(origin, depth)

    def of_class(self, owner: type, depth: int) -> dict:
        """An instance is made by its constructor, so that it holds whatever the class promises."""
        is_abstract = inspect.isabstract(owner) or getattr(owner, "_is_protocol", False)
        if (
            not encode.is_own_class(owner)
            or is_abstract
            or self.classes.setdefault(owner.__name__, owner) is not owner
        ):
            return OPAQUE
        try:
            return {**record(self.of_call(owner, depth), "new"), "name": owner.__name__}
        except (TypeError, ValueError):
            return OPAQUE

    def class_files(self) -> dict:
        own = {name: owner for name, owner in self.classes.items() if encode.is_own_class(owner)}
        return {
            name: os.path.relpath(inspect.getfile(owner), encode.root).replace(os.sep, "/")
            for name, owner in own.items()
        }
