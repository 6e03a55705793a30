"""Builds the input of one call."""

import datetime
import decimal
import json
import zlib
from typing import Any

from .encode import Placeholder, encode

TOUCHES = "getattribute setattr bool eq ne lt le gt ge hash iter len getitem contains call str repr format add radd enter".split()
CONTAINERS = {"array": list, "tuple": tuple, "set": set, "dict": dict, "iterator": iter}


def _sorted_text(value: Any) -> str:
    """The order of keys is no difference, so it must not change what a stub answers."""
    return json.dumps(value, sort_keys=True)


class Decoder:
    def __init__(self, classes: dict) -> None:
        self.classes = classes
        # Whether the code has looked at something that only stands in for a real value.
        self.has_touched_placeholder = False
        self.stubs: list = []

    def arguments_of(self, value: dict) -> tuple:
        fields = value["fields"]
        return self.decode(fields["args"]), self.decode(
            fields.get("keywords", {"kind": "object", "fields": {}})
        )

    def callbacks(self) -> list:
        """A callback that returns nothing is there to be called. How often any other is asked may well be optimised."""
        return [
            {
                "label": f"the calls of callback {number}",
                "before": None,
                "after": {
                    "kind": "array",
                    "items": calls if is_void else sorted(set(map(_sorted_text, calls))),
                },
                "isOutcome": is_void,
            }
            for number, (is_void, calls) in enumerate(self.stubs, 1)
        ]

    def decode(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if "items" in value:
            return CONTAINERS[value["kind"]]([self.decode(item) for item in value["items"]])
        return self._fields(value) if "fields" in value else self._atom(value["kind"], value["text"])

    def _atom(self, kind: str, text: str) -> Any:
        if kind == "date":
            return (datetime.datetime if "T" in text else datetime.date).fromisoformat(text.rstrip("Z"))
        if kind == "enum":
            owner, member = text.split(".", 1)
            return self.classes[owner][member]
        makers = {
            "float": float,
            "number": float,
            "bigint": int,
            "decimal": decimal.Decimal,
            "bytes": bytes.fromhex,
        }
        return makers[kind](text) if kind in makers else self._placeholder()

    def _fields(self, value: dict) -> Any:
        kind, fields = value["kind"], value["fields"]
        if kind == "object":
            return {key: self.decode(field) for key, field in fields.items()}
        if kind == "stub":
            return self._stub(fields)
        owner = self.classes.get(value.get("name"))
        if owner is None:
            return self._placeholder()
        if kind == "instance":
            instance = object.__new__(owner)
            for key, field in fields.items():
                object.__setattr__(instance, key, self.decode(field))
            return instance
        args, keywords = self.arguments_of(value)
        instance = owner(*args, **keywords)
        for call in fields.get("calls", {"items": []})["items"]:
            method, given = call["items"]
            args, keywords = self.arguments_of(given)
            getattr(instance, method)(*args, **keywords)
        return instance

    def _stub(self, fields: dict) -> Any:
        results, calls = fields["results"]["items"], []
        self.stubs.append((fields["isVoid"], calls))

        def stub(*args: Any, **keywords: Any) -> Any:
            calls.append(encode([*args, *keywords.values()]))
            return self.decode(results[zlib.crc32(_sorted_text(calls[-1]).encode()) % len(results)])

        return stub

    def _placeholder(self) -> Any:
        def touch(*_args: Any, **_keywords: Any) -> None:
            self.has_touched_placeholder = True
            raise RuntimeError("This input is only a placeholder.")

        return type("Placeholder", (Placeholder,), {f"__{name}__": touch for name in TOUCHES})()
