"""Which native code may be loaded.

A database driver opens its socket in C, where no audit hook is asked. Once it is loaded nothing can stop it.
"""

import os
import re
from typing import Optional

STANDARD_FOLDERS = ("lib-dynload", "DLLs")
# The native parts of these packages only compute. What they do besides goes through Python, and so through the guard.
# mypyc compiles plain Python, and names its libraries with that suffix.
COMPUTING = re.compile(
    r"numpy|pandas|scipy|sklearn|pydantic|pydantic_core|yaml|tomli|markupsafe|regex|orjson|ujson|simplejson|msgpack"
    r"|msgspec|rpds|greenlet|wrapt|coverage|charset_normalizer|multidict|yarl|frozenlist|propcache|sqlalchemy|bcrypt"
    r"|\w+__mypyc"
)


def may_import(module: str, path: Optional[str]) -> bool:
    """Python names a path in the event `import` only for an extension module."""
    if path is None or os.path.basename(os.path.dirname(path)) in STANDARD_FOLDERS:
        return True
    return COMPUTING.fullmatch(module.partition(".")[0]) is not None


def is_routine(event: str, args: tuple) -> bool:
    """Whether this use of ctypes is one that merely importing it, or colouring a Windows console, brings about."""
    if event == "ctypes.dlopen":
        return args[0] in (None, "kernel32")
    return event == "ctypes.dlsym" and (os.name == "nt" or str(args[1]).startswith(("Py", "_Py")))
