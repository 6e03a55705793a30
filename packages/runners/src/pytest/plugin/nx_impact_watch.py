"""Watches which functions of the workspace each test file runs, and what it reads. It needs Python 3.12.

All files share one interpreter, so a file can depend on code that ran for another: when a module was imported, when
a fixture was set up for the session, or when a cache was filled. The calls between functions are kept for that,
and all that a file did counts for the others if it leaves something changed for them.
"""

import dis
import itertools
import linecache
import os
import re
import sys
from collections import defaultdict

COMMON = ""
FREE_TOOL_IDS = (4, 3)
CACHING_DECORATOR = re.compile(r"\s*@.*(cache|memo|once|singleton)", re.IGNORECASE)
DEFINITION = re.compile(r"\s*(async\s+)?(def|class)\b")
STORES = {"STORE_ATTR", "STORE_SUBSCR", "STORE_DEREF"}
CHANGING_METHODS = {"setdefault", "update", "append", "add", "set", "setattr"}
STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}
LISTS = {"os.listdir", "os.scandir"}
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")
PYTEST = re.compile(r"[\\/](_pytest|pluggy|xdist|execnet|pytest_cov|coverage)[\\/]|nx_impact_\w+\.py$")
READS_VARIABLE = type(os.environ).__getitem__.__code__
LISTS_VARIABLES = type(os.environ).__iter__.__code__


class Watch:
    """A deed is the code object of a function that ran, or a pair of a kind and a value."""

    def __init__(self, root):
        self.root = root + os.sep
        self.owner = COMMON
        self.is_broken = False
        self.is_active = False
        self.deeds = defaultdict(set)
        self.led_to = defaultdict(set)
        #: The functions that a library called as it was imported. No analysis foresees which files depend on those.
        self.hooks = set()
        self.paths = {}

    def start(self):
        self.tool = next(each for each in FREE_TOOL_IDS if sys.monitoring.get_tool(each) is None)
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(self.tool, "nx-impact")
        for event in (events.PY_START, events.PY_RESUME):
            sys.monitoring.register_callback(self.tool, event, self.on_start)
        sys.monitoring.set_events(self.tool, events.PY_START | events.PY_RESUME)
        sys.addaudithook(self.on_audit)
        self.is_active = True
        # Plugins and conftest.py files were imported before anything could watch them.
        for module in list(sys.modules.values()):
            path = vars(module).get("__file__") if type(module) is type(sys) else None
            if isinstance(path, str) and self.path_of(path):
                self.deeds[COMMON].add(("load", self.path_of(path)))

    def stop(self):
        self.is_active = False
        self.is_broken |= not sys.monitoring.get_events(self.tool)
        sys.monitoring.set_events(self.tool, 0)
        sys.monitoring.free_tool_id(self.tool)

    def path_of(self, name):
        """The real path of a module of the workspace, or None."""
        if name not in self.paths:
            self.paths[name] = None
            path = name if name.startswith("<") else os.path.realpath(name)
            if path.startswith(self.root) and not INSTALLED.search(path) and not PYTEST.search(path):
                self.paths[name] = None if path.startswith(STANDARD_LIBRARY) else path
        return self.paths[name]

    def on_start(self, code, _offset):
        try:
            if code is READS_VARIABLE:
                return self.note(("variable", str(sys._getframe(1).f_locals["key"])), sys._getframe(2))
            if code is LISTS_VARIABLES:
                return self.note(("copy", ""), sys._getframe(2))
            if not self.path_of(code.co_filename):
                return sys.monitoring.DISABLE
            # Equal code objects may come from two files.
            self.add((code.co_filename, code), sys._getframe(1).f_back)
        except Exception:
            self.is_broken = True

    def on_audit(self, event, args):
        if not self.is_active:
            return
        try:
            deed = self.deed_of(event, args)
            if deed:
                self.note(deed, sys._getframe(1))
        except Exception:
            self.is_broken = True

    def deed_of(self, event, args):
        if event == "open" and not isinstance(args[0], int):
            overwrites = args[2] & (os.O_TRUNC | os.O_EXCL)
            return None if overwrites else ("read", absolute(args[0]))
        if event in LISTS and not isinstance(args[0], int):
            return ("list", absolute(args[0] or "."))
        if event == "sqlite3.connect":
            return ("read", absolute(args[0]))
        if event in STARTS_PROCESS:
            return ("process", "starts a process")
        if event in ("socket.connect", "socket.sendto"):
            return ("socket", "opens a connection")

    def note(self, deed, frame):
        """Keeps what the workspace or a library did, and leaves out what pytest and the import system do."""
        while frame and is_standard(frame.f_code.co_filename):
            if "importlib._bootstrap" in frame.f_code.co_filename:
                return
            frame = frame.f_back
        if not frame or PYTEST.search(frame.f_code.co_filename):
            return
        if self.path_of(frame.f_code.co_filename):
            self.add(deed, frame)
        else:
            # A library may keep a template or a setting from the first time that it read it.
            self.deeds[self.owner if deed[0] in ("process", "socket") else COMMON].add(deed)

    def add(self, deed, frame):
        self.deeds[self.owner].add(deed)
        while frame and not self.path_of(frame.f_code.co_filename):
            if frame.f_code.co_name == "<module>" and is_hook(deed, frame):
                self.hooks.add(deed)
            frame = frame.f_back
        if frame:
            self.led_to[frame.f_code.co_filename, frame.f_code].add(deed)

    def share(self, owner):
        """Has all that a file did count for every file. For those, the static model then judges a change to it."""
        self.deeds[COMMON] |= self.deeds[owner]

    def summary(self):
        """By owner: the first lines of the functions that ran in each file, and the other deeds."""
        functions = {deed for deeds in self.deeds.values() for deed in deeds if not isinstance(deed[1], str)}
        lasting = {deed for deed in functions if lasts(deed[1])}
        remembering = {deed for deed in functions if may_remember(deed[1])}
        self.deeds[COMMON] |= lasting
        parts = {}
        for owner, deeds in self.deeds.items():
            reached = deeds | self.reached_from(deeds & (lasting | remembering) | self.hooks)
            lines = defaultdict(set)
            for name, code in reached & functions:
                lines[self.paths[name]].add(0 if code.co_name == "<module>" else code.co_firstlineno)
            ran = {path: sorted(each) for path, each in lines.items()}
            parts[owner] = {"ran": ran, "deeds": [list(deed) for deed in reached - functions]}
        return parts

    def reached_from(self, starts):
        reached, pending = set(starts), list(starts)
        while pending:
            fresh = self.led_to.get(pending.pop(), set()) - reached
            reached |= fresh
            pending += fresh
        return reached


def is_standard(name):
    return name.startswith((STANDARD_LIBRARY, "<frozen")) and not INSTALLED.search(name)


def is_hook(deed, module):
    """`module` is the frame of a module outside the workspace. It may also be the program that started pytest."""
    is_function = not isinstance(deed[1], str) and deed[1].co_name != "<module>"
    is_imported = module.f_globals.get("__name__") not in (None, "__main__") and module.f_back is not None
    return is_function and is_imported and "importlib._bootstrap" in module.f_back.f_code.co_filename


def absolute(path):
    return os.path.abspath(os.fsdecode(path))


def lasts(code):
    """Whether what a function did may serve a later file that never calls it."""
    if code.co_name == "<module>" or any(each.opname == "STORE_GLOBAL" for each in dis.get_instructions(code)):
        return True
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    is_decorated = bool(lines) and lines[0].lstrip().startswith("@")
    decorators = itertools.takewhile(lambda line: not DEFINITION.match(line), lines) if is_decorated else []
    return any(CACHING_DECORATOR.match(line) for line in decorators)


def may_remember(code):
    """Whether a function may store what it works out, and so not call for a later file what it called for the first."""
    names = {each.opname for each in dis.get_instructions(code)}
    chooses = code.co_exceptiontable or any("JUMP" in name for name in names)
    return bool(chooses and (names & STORES or CHANGING_METHODS.intersection(code.co_names)))
