"""Tells whether a test file has changed anything that outlives it, and so may have filled a cache for a later file.

The state is all that can be reached from the modules of the workspace, from those of the libraries that they import,
and from the fixtures that several files share. Only a digest of it is kept, so no object lives longer for being seen.
"""

import contextvars
import gc
import linecache
import os
import re
import sys
import zlib
from types import CodeType, FrameType, FunctionType, ModuleType

#: Past this many objects a look takes too long, and every file is taken to have changed something.
MAX_OBJECTS = 150_000
ATOMS = {str, bytes, int, float, complex, bool, type(None)}
OPAQUE = (ModuleType, CodeType, FrameType)
#: The objects of these packages change with every test, and hand no result back.
BOOKKEEPERS = re.compile(r"(_pytest|pytest\w*|pluggy|xdist|execnet|coverage|logging|_abc|_io|_frozen_importlib\w*)(\.|$)")
IMPORT = re.compile(r"\s*(from\s+\w+|import\s.*)")
NAME_OF_MODULE = type.__dict__["__module__"].__get__


class State:
    def __init__(self, path_of):
        """`path_of` says whether a file is a module of the workspace."""
        self.path_of = path_of
        self.imports = {}
        self.fixtures = {}
        self.is_too_large = False
        self.digest = None

    def share(self, key, value):
        """Watches the value of a fixture from now on."""
        self.fixtures[key] = (value, self.digest_of([value], self.namespaces()))

    def unshare(self, key):
        self.fixtures.pop(key, None)

    def has_changed(self):
        """Compares the state with what it was at the last call."""
        namespaces = self.namespaces()
        variables = [pair for pair in os.environ._data.items() if os.fsdecode(pair[0]) != "PYTEST_CURRENT_TEST"]
        roots = [*namespaces.values(), *contextvars.copy_context().values()]
        before = (self.digest, [digest for _, digest in self.fixtures.values()])
        self.digest = (self.digest_of(roots, namespaces), hash(frozenset(variables)))
        self.fixtures = {key: (value, self.digest_of([value], namespaces)) for key, (value, _) in self.fixtures.items()}
        return self.is_too_large or before != (self.digest, [digest for _, digest in self.fixtures.values()])

    def namespaces(self):
        """By name, the globals of the modules that are watched."""
        loaded = {name: vars(module) for name, module in list(sys.modules.items()) if type(module) is ModuleType}
        paths = {name: str(names.get("__file__") or "<none>") for name, names in loaded.items()}
        own = {name for name, path in paths.items() if self.path_of(path)}
        imported = set().union(*(self.imported_by(paths[name]) for name in own)) - sys.stdlib_module_names
        is_library = lambda name: name.partition(".")[0] in imported and not BOOKKEEPERS.match(name)
        return {name: loaded[name] for name in sorted(loaded) if name in own or is_library(name)}

    def imported_by(self, path):
        if path not in self.imports:
            statements = filter(None, map(IMPORT.match, linecache.getlines(path)))
            self.imports[path] = {word for each in statements for word in re.findall(r"\w+", each[0])}
        return self.imports[path]

    def digest_of(self, roots, namespaces):
        """It calls no code of the objects: the garbage collector knows what each of them holds."""
        seen, pending, marks, kinds = set(), list(roots), [], {}
        while pending and not self.is_too_large:
            value = pending.pop()
            kind = type(value)
            if id(kind) not in kinds:
                kinds[id(kind)] = role_of(kind)
            role = kinds[id(kind)]
            marks.append((id(kind), value) if role == "atom" else id(value))
            if role in ("atom", "opaque") or id(value) in seen:
                continue
            seen.add(id(value))
            self.is_too_large = len(seen) > MAX_OBJECTS
            if role == "buffer":
                marks.append(checksum_of(value))
            if role == "function":
                pending += (value.__closure__, value.__defaults__, value.__kwdefaults__, value.__dict__)
            elif role != "class" or module_of(value) in namespaces:
                pending += gc.get_referents(value)
            # The collector leaves out the keys of a dictionary if all are strings.
            if kind is dict:
                pending += value
        return hash(tuple(marks))


def role_of(kind):
    if any(kind is atom for atom in ATOMS):
        return "atom"
    if issubclass(kind, OPAQUE) or BOOKKEEPERS.match(module_of(kind)):
        return "opaque"
    if kind is FunctionType:
        return "function"
    if issubclass(kind, type):
        return "class"
    return "buffer" if any("__buffer__" in vars(base) for base in kind.__mro__) else "holder"


def module_of(kind):
    try:
        return str(NAME_OF_MODULE(kind))
    except AttributeError:
        return ""


def checksum_of(buffer):
    """An array keeps its numbers where the collector does not look."""
    try:
        with memoryview(buffer) as view:
            return zlib.crc32(view if view.c_contiguous else view.tobytes())
    except (BufferError, TypeError, ValueError):
        return None
