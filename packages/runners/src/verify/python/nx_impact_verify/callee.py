"""Finds a function in its module, and describes what it takes."""

import functools
import importlib
import inspect
import os
import sys
from types import ModuleType
from typing import Any

from . import encode
from .shapes import Shapes, record

MAX_METHODS = 12


def _import(path: str) -> ModuleType:
    """Imports a file by the name that its own package gives it, so that relative imports work."""
    stem = os.path.dirname(path) if os.path.basename(path) == "__init__.py" else path[: -len(".py")]
    top = os.path.dirname(stem)
    while os.path.exists(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    # A namespace package has no such file, and starts at the nearest folder on the path.
    above = [
        folder for folder in map(os.path.abspath, sys.path) if (top + os.sep).startswith(folder + os.sep)
    ]
    if top not in sys.path:
        sys.path.append(top)
    name = os.path.relpath(stem, max(above, key=len, default=top)).replace(os.sep, ".")
    module = importlib.import_module(name)
    if not os.path.samefile(module.__file__, path):
        raise ImportError(f"the name {name} leads to another module")
    return module


class Callee:
    def __init__(self, description: dict) -> None:
        self.role = description["role"]
        self.key = description["path"][-1]
        self.module = _import(os.path.normpath(os.path.join(encode.root, description["file"])))
        self.holder = functools.reduce(getattr, description["path"][:-1], self.module)
        if self.key.startswith("__") and not self.key.endswith("__") and self.role != "function":
            self.key = f"_{self.holder.__name__.lstrip('_')}{self.key}"
        self.has_receiver = self.role in ("method", "getter", "setter") and not description.get("isStatic")
        self.function = self._function()
        self.shapes = Shapes()
        self.signature = self._signature()
        visible = {name: each for name, each in vars(self.module).items() if inspect.isclass(each)}
        self.classes = {**visible, **self.shapes.classes}

    def _function(self) -> Any:
        if self.role == "constructor":
            return self.holder
        member = getattr(self.holder, self.key)
        if self.role == "getter":
            return getattr(member, "fget", None) or member.func
        return member.fset if self.role == "setter" else member

    def _signature(self) -> dict:
        fields = self.shapes.of_call(self.function, 0, self.has_receiver)
        methods = {}
        if self.has_receiver:
            fields["receiver"] = self.shapes.of_class(self.holder, 0)
            is_plain = lambda each: inspect.isfunction(each) and not inspect.iscoroutinefunction(each)
            public = [
                (name, each)
                for name, each in vars(self.holder).items()
                if is_plain(each) and not name.startswith("_")
            ]
            methods = {
                name: record(self.shapes.of_call(each, 2, True)) for name, each in public[:MAX_METHODS]
            }
        return {
            "input": record(fields),
            "methods": methods,
            "classes": self.shapes.class_files(),
            "isLoose": self.shapes.is_loose,
        }
