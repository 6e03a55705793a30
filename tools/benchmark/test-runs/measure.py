"""Runs a command, and writes its wall and CPU seconds as JSON to the file that the first argument names.

Nx does not wait for its plugins' workers, so their time would be missing from that of its children. Linux hands
such orphans to this process instead, which Node has no way to ask for.
"""

import ctypes
import json
import os
import resource
import subprocess
import sys
import time

PR_SET_CHILD_SUBREAPER = 36

ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
started = time.monotonic()
status = subprocess.call(sys.argv[2:])
wall = time.monotonic() - started
try:
    while True:
        os.wait()
except ChildProcessError:
    pass
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
with open(sys.argv[1], "w") as answer:
    json.dump({"wall": round(wall, 2), "cpu": round(usage.ru_utime + usage.ru_stime, 2)}, answer)
sys.exit(status)
