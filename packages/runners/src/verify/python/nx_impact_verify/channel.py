"""Exchanges lines of JSON with the parent, on streams that the user's code cannot reach."""

import json
import os
from typing import Any

_requests = os.fdopen(os.dup(0), "r", encoding="utf-8")
_reports = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
# It is kept from before a test's mocks can replace it.
_dumps = json.dumps


def receive() -> dict:
    line = _requests.readline()
    if not line:
        os._exit(0)
    return json.loads(line)


def report(kind: str, **fields: Any) -> None:
    _reports.write(_dumps({"kind": kind, **fields}) + "\n")
    _reports.flush()
