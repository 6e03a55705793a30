"""Stops attempts to reach outside the process, and to load native code that could do so unseen."""

import os
import re
import sys
import threading
import time
from typing import Any, Callable, Optional

from . import native

MAX_MEMORY_BYTES = 3 * 2**30
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# For each event that changes the disk, the positions of the arguments that name what it changes.
PATHS_WRITTEN = {
    **dict.fromkeys(
        "open os.remove os.rmdir os.mkdir os.truncate os.chmod os.chown os.utime os.chflags os.setxattr "
        "os.removexattr shutil.rmtree sqlite3.connect".split(),
        (0,),
    ),
    "os.rename": (0, 1),
    "os.link": (0, 1),
    "os.symlink": (1,),
}
ATTEMPTS = {
    "start a process": re.compile(
        r"subprocess\.|_posixsubprocess\.|_winapi\.CreateProcess|os\.(system|exec|spawn|posix_spawn|fork|startfile)|webbrowser\."
    ),
    "end a process": re.compile(r"os\.kill"),
    "use the network": re.compile(
        r"socket\.(connect|bind|send|getaddrinfo|gethostby|getnameinfo)|syslog\.syslog"
    ),
}
NATIVE = re.compile(r"ctypes\.(dlopen|dlsym|call_function)")

# "scratch" while tests run or modules load, which may write within the scratch copy, and "strict" during a call.
level = "scratch"
# Hears of each attempt, which the code may catch and hide.
on_stop: Callable[[str], None] = lambda attempt: None


def install(folders: list) -> None:
    def hook(event: str, args: tuple) -> None:
        attempt = _attempt_of(event, args, folders)
        if attempt:
            on_stop(attempt)
            # A package that has a native part only for speed falls back on plain Python after an ImportError.
            refusal = ImportError if event == "import" else PermissionError
            raise refusal(f"nx-impact verify stopped an attempt to {attempt}.")

    _audit_fork_exec()
    sys.addaudithook(hook)
    threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()


def _attempt_of(event: str, args: tuple, folders: list) -> Optional[str]:
    if event in PATHS_WRITTEN:
        if event == "open" and (isinstance(args[0], int) or not args[2] & WRITING_FLAGS):
            return None
        paths = [args[position] for position in PATHS_WRITTEN[event]]
        return None if all(_may_write(path, folders) for path in paths) else "write a file"
    if event == "import":
        return None if native.may_import(args[0], args[1]) else f"load the native module {args[0]}"
    if NATIVE.match(event) and (level == "strict" or not native.is_routine(event, args)):
        return "run native code"
    return next((attempt for attempt, events in ATTEMPTS.items() if events.match(event)), None)


def _may_write(path: Any, folders: list) -> bool:
    if path in (os.devnull, ":memory:"):
        return True
    if level == "strict":
        return False
    # Links are followed, since some in the scratch copy lead to the user's own environment.
    real = "" if isinstance(path, int) else os.path.realpath(os.fsdecode(path)) + os.sep
    return isinstance(path, int) or any(real.startswith(folder + os.sep) for folder in folders)


def _audit_fork_exec() -> None:
    """multiprocessing starts its processes by a function that older versions of Python do not audit."""
    if os.name == "posix":
        import _posixsubprocess

        _posixsubprocess.fork_exec = lambda *args: sys.audit("subprocess.Popen", None, None, None, None)


def _watch(parent: int) -> None:
    """Ends the process when it takes too much memory, or when its parent was killed."""
    if os.name != "posix":
        return
    import resource

    # The peak is counted in bytes on macOS, and in kilobytes elsewhere.
    unit = 1 if sys.platform == "darwin" else 1024
    sleep = time.sleep
    while (
        os.getppid() == parent
        and resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit < MAX_MEMORY_BYTES
    ):
        sleep(0.1)
    os._exit(1)


def limit_memory() -> None:
    """One huge allocation would be over before the watcher looks. This makes it fail, where the system can."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or hard > MAX_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, hard))
